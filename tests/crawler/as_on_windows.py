"""A child process under Windows's rules: the browser has a thread of its own, and open files stay put."""

import os
import sys
from pathlib import Path

from suchlike.crawler import spider


def refuse_open_files(event, arguments):
    if event in ("os.rename", "os.remove"):
        held = {os.path.realpath(link) for link in Path("/proc/self/fd").iterdir()}
        if held & {str(path) for path in arguments[:2]}:
            raise PermissionError(13, "The file is being used by another process", arguments[0])


def rename(source, target, replace=os.replace):
    if os.path.lexists(target):
        raise FileExistsError(target)
    replace(source, target)


if __name__ == "__main__":
    settings = spider.scrapy_settings
    spider.scrapy_settings = lambda job: settings(job) | {"_PLAYWRIGHT_THREADED_LOOP": True}
    os.rename = rename
    sys.addaudithook(refuse_open_files)
    spider.main()
