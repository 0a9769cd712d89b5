from pathlib import Path

import pytest
from click.testing import CliRunner

from ladri.commands.serve import serve

MANUAL = (Path(__file__).parents[2] / "docs" / "operating.md").read_text()


@pytest.fixture
def settings_from(monkeypatch):
    def parse(*flags, **variables):
        given = []
        monkeypatch.setattr("server.gateway.process.run", lambda each, _: given.append(each))
        monkeypatch.setattr("server.monitoring.log.handlers", [])
        result = CliRunner().invoke(serve, ["--db", "unused", *flags], env=variables)
        return given[0] if given else result.output

    return parse


@pytest.mark.parametrize("option", serve.params, ids=lambda option: option.name)
def test_each_flag_has_a_variable_and_is_in_the_manual_with_its_default(option):
    flag = option.opts[0]
    assert option.envvar == "LADRI_" + flag[2:].upper().replace("-", "_")
    row = next(
        line for line in MANUAL.splitlines() if line.startswith("| `") and f"`{flag}`" in line[:40]
    )
    if type(option.default) in (int, float):
        assert float(row.split("|")[2]) == option.default


def test_an_empty_password_variable_starts_no_open_server(settings_from):
    assert "Invalid value for '--password'" in settings_from(LADRI_PASSWORD="")


def test_flags_and_variables_become_settings(settings_from):
    settings = settings_from(
        "--trusted-proxy",
        LADRI_ORIGIN="https://A.example/,https://b.example",
        LADRI_PUBLIC_URL="https://example.org/games/ladri/",
        LADRI_BOT_DELAY="0",
        LADRI_PASSWORD="open sesame",
        LADRI_METRICS_FROM="10.1.0.0/16, 10.0.0.5",
        LADRI_BUILT_IN_DECKS_ONLY="1",
    )
    assert (settings.password, settings.built_in_decks_only) == ("open sesame", True)
    assert [str(network) for network in settings.metrics_from] == ["10.1.0.0/16", "10.0.0.5/32"]
    assert [str(network) for network in settings.trusted_proxies] == ["127.0.0.0/8", "::1/128"]
    assert settings.origins == ("https://a.example", "https://b.example")
    assert (settings.public_url, settings.bot_delay) == ("wss://example.org/games/ladri", 0)
    assert settings_from().trusted_proxies == ()


@pytest.mark.parametrize(
    ("flag", "value"),
    [
        ("--bot-delay", "-1"),
        ("--bot-delay", "nan"),
        ("--max-tables", "0"),
        ("--port", "70000"),
        ("--origin", "example.org"),
        ("--trusted-proxy", "my-proxy"),
        ("--password", " "),
        ("--metrics-from", "prometheus"),
        ("--public-url", "ftp://example.org"),
    ],
)
def test_a_bad_value_is_refused_by_name(settings_from, flag, value):
    assert f"Invalid value for '{flag}'" in settings_from(flag, value)
