"""What an operator can set, as `ANYLIGHT_*` variables."""

import ipaddress
import os
import re
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from platformdirs import user_data_path
from pydantic import (
    AnyUrl,
    BeforeValidator,
    Field,
    PositiveInt,
    SecretStr,
    field_validator,
    model_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from anylight.imaging.limits import MAX_DECODING_BYTES, MAX_PIXELS

LogLevel = Annotated[Literal["debug", "info", "warning", "error"], BeforeValidator(str.lower)]

# Kubernetes adds NAME_SERVICE_*, NAME_PORT_* and NAME_PORT=tcp://… for a service of this name.
_OURS = re.compile(r"ANYLIGHT_?+(?!TEST_|SERVICE_|PORT_)(.*)")
_ORIGIN = re.compile(r'[a-zA-Z][\w+.-]*://[^/?#@*"]+/?')


class Home(BaseSettings):
    """The data directory, which is all that a client shares with a server on its machine."""

    model_config = SettingsConfigDict(
        env_prefix="ANYLIGHT_", env_ignore_empty=True, frozen=True, hide_input_in_errors=True
    )

    data_dir: Path = Field(default_factory=lambda: user_data_path("anylight", appauthor=False))

    @property
    def key_file(self) -> Path:
        return self.data_dir / "api-key"

    def stored_key(self) -> str:
        key = self.key_file.read_text("utf-8-sig", "replace").strip()
        if not _is_key(key):
            raise OSError(f"{self.key_file} holds no key. Delete it, and a new one is made")
        return key

    @field_validator("data_dir", "model_dir", check_fields=False)
    @classmethod
    def _from_home(cls, folder: Path | None) -> Path | None:
        return folder and folder.expanduser()


class Settings(Home):
    database_url: str | None = Field(None, repr=False)
    host: str = "127.0.0.1"
    log_level: LogLevel = "info"

    networks: Annotated[Literal["auto", "on", "off"], BeforeValidator(str.lower)] = "auto"
    model_dir: Path | None = None

    api_key: SecretStr | None = None
    door_key: SecretStr | None = None
    allowed_hosts: Annotated[frozenset[str], NoDecode] = frozenset()
    allowed_origins: Annotated[frozenset[str], NoDecode] = frozenset()

    threads: PositiveInt = min(os.process_cpu_count() or 1, 8)
    max_queue: int = Field(64, ge=0)

    max_body_bytes: PositiveInt = 256 * 2**20
    upload_timeout: float = Field(30, gt=0)
    max_pixels: PositiveInt = MAX_PIXELS
    max_decoding_bytes: PositiveInt = MAX_DECODING_BYTES
    max_files: PositiveInt = 100
    max_faces: PositiveInt = 100
    max_images_per_person: PositiveInt = 200
    max_name_length: int = Field(200, ge=len("default"), le=500)

    @property
    def database(self) -> str | Path:
        """The URL that is set, or else the SQLite file in the data directory."""
        return self.database_url or self.data_dir / "anylight.db"

    @field_validator("allowed_hosts", mode="before")
    @classmethod
    def _host_names(cls, hosts: object) -> object:
        """Take `faces.example.com, https://door.example.com:8443` as two host names."""
        if not isinstance(hosts, str):
            return hosts
        if set(hosts) & set('*"'):
            raise ValueError("name each host in full, with commas between them")
        urls = [host if "//" in host else f"//{host}" for host in hosts.replace(",", " ").split()]
        return {urlsplit(url).hostname for url in urls}

    @field_validator("allowed_origins", mode="before")
    @classmethod
    def _origins(cls, origins: object) -> object:
        if not isinstance(origins, str):
            return origins
        return {_as_browsers_send(origin) for origin in origins.replace(",", " ").split()}

    @field_validator("api_key", "door_key")
    @classmethod
    def _fits_a_header(cls, key: SecretStr | None) -> SecretStr | None:
        if key is None:
            return None
        text = key.get_secret_value().strip()
        if not _is_key(text):
            raise ValueError("a key must be printable ASCII")
        return SecretStr(text)

    @model_validator(mode="after")
    def _keys_differ(self) -> Self:
        if self.door_key and self.door_key == self.api_key:
            raise ValueError("ANYLIGHT_DOOR_KEY must differ from ANYLIGHT_API_KEY")
        return self


@lru_cache(maxsize=64)
def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def stray_variables() -> dict[str, str | None]:
    """Variables that look like settings and are none, each with the one that it is nearly."""
    names = [name.upper() for name in Settings.model_fields]
    known = [f"ANYLIGHT_{name}" for name in (*names, "URL")]  # The last is the client's.
    strays = {}
    for variable, value in os.environ.items():
        found = _OURS.fullmatch(variable.upper())
        if found and found[0] not in known and not value.startswith("tcp://"):
            near = get_close_matches(found[1], [n for n in names if n[0] == found[1][:1]], 1)
            strays[variable] = f"ANYLIGHT_{near[0]}" if near else None
    return strays


def _as_browsers_send(origin: str) -> str:
    """In lower case and Punycode, with no default port and no slash."""
    if not _ORIGIN.fullmatch(origin):
        raise ValueError("write each origin in full, like https://kiosk.example.com:8443")
    return str(AnyUrl(origin.lower())).rstrip("/")


def _is_key(text: str) -> bool:
    return bool(text) and text.isascii() and text.isprintable()
