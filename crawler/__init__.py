"""Addresses in, WARC out. Scrapy is loaded only in the child process that `run_crawl` starts."""

from suchlike.crawler.job import CrawlJob, CrawlOptions
from suchlike.crawler.process import run_crawl
from suchlike.crawler.report import CrawlError, CrawlReport, Stop

__all__ = ["CrawlError", "CrawlJob", "CrawlOptions", "CrawlReport", "Stop", "run_crawl"]
