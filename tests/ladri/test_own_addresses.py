from ipaddress import ip_address

from ladri.hosting.own_addresses import own_addresses, rank


def test_the_address_on_the_default_route_comes_first_and_a_containers_last():
    found = [("lo", "127.0.0.1"), ("docker0", "172.17.0.1"), ("tun0", "10.8.0.2")]
    found += [("wlan0", "192.168.1.5"), ("wlan0", "2001:db8::5")]
    assert rank(found, ["wlan0"]) == ["192.168.1.5", "10.8.0.2", "172.17.0.1"]


def test_no_default_route_is_needed():
    assert rank([("lo", "127.0.0.1"), ("veth0", "10.0.0.1")], []) == ["10.0.0.1"]


def test_a_machine_with_only_ipv6_gives_that_in_brackets():
    assert rank([("eth0", "fe80::1"), ("eth0", "fd00::2"), ("lo", "::1")], []) == ["[fd00::2]"]


def test_this_machines_addresses_are_not_loopback():
    assert not any(ip_address(each.strip("[]")).is_loopback for each in own_addresses())
