"""The server's speed and steadiness: python -m benchmarks.web LIBRARY [--seconds 60] [--clients 32]

LIBRARY holds the Wikipedia pages and yago.nt.
"""

import argparse
import re
import subprocess
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from shutil import which
from time import monotonic, process_time, sleep

import httpx
import numpy as np
import psutil
from playwright.sync_api import Page, sync_playwright

from benchmarks.speed.measuring import SUCHLIKE
from suchlike import Dictionary, Library
from suchlike.dictionary.entries import Entry

SEEDS = ["France", "Brazil", "Japan"]
ANSWERS = 15

# From the key press to the page holding the new ranking.
TIMED_ANSWER = """(key) => new Promise((resolve) => {
  const start = performance.now();
  new MutationObserver((_, observer) => {
    observer.disconnect();
    document.body.offsetHeight;
    resolve(performance.now() - start);
  }).observe(document.getElementById("candidates"), { childList: true });
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
})"""


@contextmanager
def serving(library: Library, folder: str) -> Iterator[tuple[str, psutil.Process]]:
    command = [*SUCHLIKE, "serve", "-l", library.path, "--dictionaries", folder, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield re.findall(r"http\S+", server.stderr.readline())[0], psutil.Process(server.pid)
        finally:
            server.terminate()


def with_decisions(library: Library, folder: str, name: str, count: int) -> Dictionary:
    """Of the best candidates, the better half is accepted and the rest rejected."""
    dictionary = Dictionary.new(Path(folder, f"{name}.dict"), SEEDS, library=library)
    candidates = dictionary.review(top=count).ranking
    dictionary.accept(candidates[: count // 2])
    dictionary.reject(candidates[count // 2 :])
    return dictionary


def time_answers(page: Page, address: str, server: psutil.Process, dictionary: Dictionary) -> None:
    """Each answer is timed beside the same query, with label and questions, made straight to the library."""
    page.goto(f"{address}#dictionary={dictionary.path.stem}")
    meter = page.context.new_cdp_session(page)
    meter.send("Performance.enable")

    def cpu_times() -> np.ndarray:
        page.wait_for_selector("body:not([aria-busy]) .reasons:not(.stale) header")
        metrics = {one["name"]: one["value"] for one in meter.send("Performance.getMetrics")["metrics"]}
        return np.array([sum(server.cpu_times()[:2]), metrics["ThreadTime"]])

    decided, rounds = len(dictionary.entries) - len(SEEDS), []
    for _ in range(ANSWERS):
        key, before = "y" if dictionary.review().question.in_set else "n", cpu_times()
        waited = page.evaluate(TIMED_ANSWER, key) / 1000
        spent, result = cpu_times() - before, dictionary.review().result
        seeds, exclude = ([seed.text for seed in group] for group in (result.seeds, result.excluded))
        start = process_time()
        dictionary.library.expand(seeds, exclude=exclude).to_dict()
        rounds.append([process_time() - start, *spent, waited])
    query, served, drawn, waited = 1000 * np.median(rounds, axis=0)
    print(
        f"After {decided} decisions, CPU ms: query {query:.0f}, server {served:.0f}, page {drawn:.0f}.",
        end=" ",
    )
    print(f"From key to new ranking: {waited:.0f} ms.")


def with_entries(library: Library, folder: str, count: int) -> Dictionary:
    """Of its names the library knows 1,000 at most, as it would of a user's own list."""
    dictionary = with_decisions(library, folder, f"of-{count}", 1000)
    dictionary.accept(Entry(f"Term {number}") for number in range(count - len(dictionary.entries)))
    return dictionary


def time_features(address: str, server: psutil.Process, seeds: list[str]) -> None:
    """The requests behind each feature: the first, and the same again."""
    query = {"seeds": [{"name": seed} for seed in seeds], "top": 150}
    with httpx.Client(base_url=f"{address}api/", timeout=600, trust_env=False) as client:

        def timed(feature: str, method: str, path: str, body: object = None) -> httpx.Response:
            times = []
            for _ in range(2):
                before = sum(server.cpu_times()[:2])
                answer = client.request(method, path, json=body).raise_for_status()
                times.append(1000 * (sum(server.cpu_times()[:2]) - before))
            print(f"{feature}: {times[0]:.0f} CPU ms, again {times[1]:.0f}")
            return answer

        timed("overview", "GET", "overview")
        timed("sets", "GET", "sets")
        timed("sets by name", "GET", "sets?words=states")
        timed("completion", "GET", f"suggest?prefix={seeds[0][:2]}")
        timed("misspelt name", "POST", "names", {"lines": [f"{seeds[0]}xx"]})
        view = timed("ranking", "POST", "expand", query).json()
        thing = {key: view["question"][key] for key in ("name", "iri")}
        timed("evidence", "POST", "evidence", {"query": query, "candidate": thing})
        for reading in view["readings"][:1]:
            timed("reading", "POST", "expand", query | {"reading": reading["key"]})
            timed("all of a reading", "POST", "whole-set", {"query": query, "key": reading["key"]})
        name = client.post("dictionaries", json={"label": "features", "seeds": query["seeds"]}).json()["name"]
        client.post(f"dictionaries/{name}/decisions", json={"status": "accepted", "above_cut": True})
        timed("check", "GET", f"dictionaries/{name}/check")
        timed("export", "GET", f"dictionaries/{name}/export?format=skos")


def review_until(deadline: float, address: str, name: str) -> tuple[int, int]:
    """One reviewer's requests and errors."""
    statuses = []
    with httpx.Client(base_url=f"{address}api/", timeout=120, trust_env=False) as client:
        client.event_hooks["response"] = [lambda response: statuses.append(response.is_success)]
        query = {"dictionary": name, "top": 150}
        while monotonic() < deadline:
            question = client.post("expand", json=query).json()["question"]
            thing = {"name": question["name"], "iri": question["iri"]}
            client.post("evidence", json={"query": query, "candidate": thing})
            client.get("suggest", params={"prefix": thing["name"][:3]})
            status = "accepted" if question["in_set"] else "rejected"
            client.post(
                f"dictionaries/{name}/decisions", json={"status": status, "names": [thing], "query": query}
            )
    return len(statuses), statuses.count(False)


def hold(address: str, server: psutil.Process, names: list[str], seconds: float) -> None:
    deadline, memory = monotonic() + seconds, []
    with ThreadPoolExecutor(len(names)) as pool:
        reviewers = [pool.submit(review_until, deadline, address, name) for name in names]
        for _ in range(6):
            sleep(seconds / 6)
            # Mapped index files are the system's cache, not the server's own memory.
            usage = server.memory_info()
            memory.append(f"{(usage.rss - usage.shared) / 1e6:.0f}")
        requests, errors = map(sum, zip(*(reviewer.result() for reviewer in reviewers), strict=True))
    print(f"{len(names)} clients: {requests:,} requests, {errors} errors; MB over time: {', '.join(memory)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Library)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--clients", type=int, default=32)
    arguments = parser.parse_args()
    library = arguments.library
    with tempfile.TemporaryDirectory() as folder, serving(library, folder) as (address, server):
        time_features(address, server, SEEDS)
        with sync_playwright() as driver:
            page = driver.chromium.launch(executable_path=which("chromium")).new_page()
            for count in (5, 500):
                time_answers(page, address, server, with_decisions(library, folder, f"after-{count}", count))
            for count in (1000, 100_000):
                time_answers(page, address, server, with_entries(library, folder, count))
        if arguments.seconds:
            names = [f"client-{number}" for number in range(arguments.clients)]
            for number, name in enumerate(names, 1):
                with_decisions(library, folder, name, number)
            hold(address, server, names, arguments.seconds)


if __name__ == "__main__":
    main()
