"""A web process's resident memory under submissions, pages and previews from four clients"""

import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.benchmarks import workload
from tests.benchmarks.measure import report
from tests.benchmarks.pages import installation
from tests.support.installation import Visitor, children_of

CLIENTS = 4


def run(postgres, folder):
    crm_url = workload.dense_crm(postgres, "crm_memory", 50_000)
    with installation(postgres, folder, "memory", crm_url) as app:
        bearer = {"Authorization": f"Bearer {app.set_up()}"}
        server, url = app.serve("serve", "--no-worker", "--processes=1")
        (process,) = children_of(children_of(server.pid)[0])

        def five_requests_each(rounds):
            with Visitor(url) as visitor:
                visitor.log_in("admin")
                for n in range(rounds):
                    text = f"{workload.briefing()}\nTTK{9_000_000 + n}"
                    body = {"content": text, "recipient": n % 50, "prompt": workload.prompt()}
                    stored = visitor.post(
                        "/api/v1/briefings", json=body | {"sources": []}, headers=bearer
                    )
                    page = f"/briefings/{stored.json()['id']}/"
                    for path in ("/?tab=blocked", page, "/history/"):
                        visitor.get(path).raise_for_status()
                    visitor.send_form(f"{page}preview/", content=text).raise_for_status()

        def megabytes_after(requests):
            with ThreadPoolExecutor(CLIENTS) as pool:
                list(pool.map(five_requests_each, [requests // 5 // CLIENTS] * CLIENTS))
            return _megabytes(process)

        early, late = megabytes_after(1_000), megabytes_after(4_000)
        with Visitor(url) as visitor:
            visitor.log_in("admin")
            visitor.get("/second-factor/").raise_for_status()
        with_factors = _megabytes(process)
    report("After 5,000 requests", f"{late:.0f} MB", late < 150, "under 150 MB")
    growth = f"{late / early:.3f}x ({late:.0f} / {early:.0f} MB)"
    report("  over its size after 1,000", growth, late <= 1.05 * early, "at most 1.05x")
    size = f"{with_factors:.0f} MB"
    report("  with the second factor's libraries", size, with_factors < 150, "under 150 MB")


def _megabytes(pid):
    status = Path(f"/proc/{pid}/status").read_text()
    return int(re.search(r"VmRSS:\s+(\d+)", status)[1]) * 1024 / 1e6
