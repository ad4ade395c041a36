"""A real MediaWiki on loopback: Debian's package, with SQLite, under PHP's own server."""

import os
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from shutil import which

from tests.crawler.sites import reserved_port

HOME = Path("/usr/share/mediawiki")
IS_INSTALLED = HOME.is_dir() and bool(which("php"))
SETTINGS = """
$wgCacheDirectory = __DIR__;
$wgLocalisationCacheConf['store'] = 'array';
$wgJobRunRate = 0;
"""


@contextmanager
def mediawiki(folder, articles):
    """Yields the address of a wiki that holds `articles`, a mapping from title to wikitext."""
    with reserved_port() as port:
        yield from _serve(folder, articles, f"127.0.0.1:{port}")


def _serve(folder, articles, host):
    settings = folder / "LocalSettings.php"
    environment = os.environ | {"MW_CONFIG_FILE": str(settings)}

    def maintain(script, *arguments):
        command = ["php", HOME / "maintenance" / script, *arguments]
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

    place = (f"--dbpath={folder}", f"--confpath={folder}", f"--server=http://{host}", "--scriptpath=")
    maintain(
        "install.php", "--dbtype=sqlite", *place, "--skins=Vector", "--pass=a-test-password", "Wiki", "Admin"
    )
    settings.write_text(settings.read_text() + SETTINGS)
    for title, wikitext in articles.items():
        (folder / f"{title}.txt").write_text(wikitext)
    maintain("importTextFiles.php", *folder.glob("*.txt"))
    maintain("rebuildtextindex.php")

    with subprocess.Popen(
        ["php", "-S", host, "-t", HOME], env=environment, stderr=subprocess.DEVNULL
    ) as server:
        try:
            while not _is_listening(host):
                assert server.poll() is None
                time.sleep(0.05)
            yield f"http://{host}"
        finally:
            server.terminate()


def _is_listening(host):
    name, port = host.split(":")
    with socket.socket() as probe:
        return probe.connect_ex((name, int(port))) == 0
