"""The addresses at which friends may reach this machine, found without sending anything."""

from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path

import ifaddr

# Interfaces that lead to containers and virtual machines, not to friends.
_INWARD = ("docker", "br-", "bridge", "virbr", "vmnet", "vboxnet", "lxc", "lxd", "cni", "podman")


def own_addresses() -> list[str]:
    """The addresses, written as in a URL, the likeliest first. Empty with no network."""
    found = [
        (adapter.nice_name, ip.ip if isinstance(ip.ip, str) else ip.ip[0])
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
    ]
    routes = ""
    with suppress(OSError):
        routes = Path("/proc/net/route").read_text()
    default = [row[0] for row in map(str.split, routes.splitlines()) if row[1:2] == ["00000000"]]
    return rank(found, default)


def rank(found: list[tuple[str, str]], default_routes: list[str]) -> list[str]:
    """Order (interface, address) pairs. IPv6 is listed only where there is no IPv4."""
    usable = []
    for interface, text in found:
        address = ip_address(text)
        if address.is_loopback or (address.is_link_local and address.version == 6):
            continue
        inward = interface.startswith(_INWARD) or "virtual" in interface.lower()
        doubt = (address.is_link_local, interface not in default_routes, inward)
        usable.append((address.version, doubt, text))
    usable.sort(key=lambda entry: entry[:2])
    ipv4 = [text for version, _, text in usable if version == 4]
    return ipv4 or [f"[{text}]" for _, _, text in usable]
