import re
from pathlib import Path

import pytest

from engine.inputs import InputError
from engine.jobs.celery_worker import run_worker
from engine.jobs.settings import Settings, variable


@pytest.fixture(autouse=True)
def no_settings(monkeypatch):
    for name in Settings.model_fields:
        monkeypatch.delenv(variable(name), raising=False)


def test_defaults_are_private_and_allow_long_runs():
    settings = Settings()
    assert (settings.host, settings.port, settings.broker_url) == ("127.0.0.1", 8050, None)
    assert settings.max_rounds >= 10**8
    assert settings.path_prefix == "/"


@pytest.mark.parametrize(
    ("name", "typed", "meant"),
    [
        ("max_rounds", "1e6", 10**6),
        ("max_rounds", "1,000,000", 10**6),
        ("broker_url", "", None),
        ("log_level", "DEBUG", "debug"),
        ("path_prefix", "lab", "/lab/"),
        ("path_prefix", "/maths/lab/", "/maths/lab/"),
        ("path_prefix", "/user/ada@uni.example/proxy/8050", "/user/ada@uni.example/proxy/8050/"),
        ("path_prefix", "/user/ada%40uni.example/", "/user/ada%40uni.example/"),
        ("path_prefix", "/user/zoë", "/user/zo%C3%AB/"),
        ("port", "tcp://10.96.0.12:80", 8050),
        ("data_dir", "~/lab", Path.home() / "lab"),
    ],
)
def test_variables_as_people_type_them(monkeypatch, name, typed, meant):
    monkeypatch.setenv(variable(name), typed)
    assert getattr(Settings(), name) == meant


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("port", "eighty"),
        ("port", "70000"),
        ("workers", "0"),
        ("broker_url", "localhost:6379"),
        ("public_url", "example.edu"),
        ("path_prefix", "/100%"),
        ("path_prefix", '/"><b>'),
    ],
)
def test_a_bad_value_names_its_variable(monkeypatch, name, typed):
    monkeypatch.setenv(variable(name), typed)
    with pytest.raises(InputError, match=variable(name)):
        Settings()


def test_settings_pass_through_the_environment(monkeypatch):
    settings = Settings(public_url="https://example.edu/lab/", max_saved_mb=0.5, workers=3)
    assert settings.path_prefix == "/lab/"
    for name, value in settings.environment().items():
        monkeypatch.setenv(name, value)
    assert Settings() == settings


def test_a_worker_without_a_broker_says_what_to_set():
    with pytest.raises(InputError, match="REGRETLAB_BROKER_URL"):
        run_worker(Settings())


def test_the_manual_lists_exactly_the_settings():
    page = (Path(__file__).parents[2] / "docs" / "deployment.md").read_text("utf-8")
    listed = re.findall(r"^\| `(REGRETLAB_\w+)`", page, re.MULTILINE)
    assert sorted(listed) == sorted(map(variable, Settings.model_fields))
