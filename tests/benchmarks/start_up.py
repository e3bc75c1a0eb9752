"""`checkbriefing` on one file, from start to end, against Django's own `check`"""

from functools import partial

from tests.benchmarks import workload
from tests.benchmarks.measure import medians, ratio
from tests.benchmarks.pages import installation


def run(postgres, folder):
    crm_url = workload.dense_crm(postgres, "crm_start_up", 50_000)
    with installation(postgres, folder, "start_up", crm_url) as app:
        (app.folder / "briefing.md").write_text(workload.briefing(), encoding="utf-8")
        (app.folder / "prompt.txt").write_text(workload.prompt(), encoding="utf-8")
        command = ("checkbriefing", "briefing.md", "--prompt", "prompt.txt", "--rep", "7")
        time = medians(9, one=partial(app.run, *command), bare=partial(app.run, "check"))
    ratio("checkbriefing, over manage.py check", time["one"], time["bare"], 1.5)
