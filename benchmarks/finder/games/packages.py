"""Files out of packages, which apt and pip fetch into an empty folder."""

import subprocess
import sys
from pathlib import Path


def from_debian(package: str, members: str, downloads: Path) -> Path:
    """The folder into which the files that match the wildcard `members` are unpacked."""
    subprocess.run(["apt-get", "download", package], cwd=downloads, stdout=sys.stderr, check=True)
    (archive,) = downloads.glob("*.deb")
    with subprocess.Popen(["dpkg-deb", "--fsys-tarfile", archive], stdout=subprocess.PIPE) as tar:
        unpack = ["tar", "-x", "--wildcards", members]
        subprocess.run(unpack, cwd=downloads, stdin=tar.stdout, check=True)
    return downloads


def from_pypi(package: str, version: str, downloads: Path) -> Path:
    """The source archive, which unlike a wheel is the same on every machine."""
    pip = [sys.executable, "-m", "pip", "download", "--no-deps", "--no-binary", package]
    subprocess.run([*pip, f"{package}=={version}"], cwd=downloads, stdout=sys.stderr, check=True)
    return downloads / f"{package}-{version}.tar.gz"
