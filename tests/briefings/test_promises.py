"""Any order of actions, by people who may hold stale pages, keeps the promises."""

from contextlib import suppress

import hypothesis
from django.db import transaction
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from reviewqueue.briefings.actions import decide, revise
from reviewqueue.briefings.actions.checking import keep_check, perform_check, recheck
from reviewqueue.briefings.actions.errors import Refused
from reviewqueue.briefings.actions.submit import submit_retry
from reviewqueue.briefings.actions.transitions import locked
from reviewqueue.briefings.models import Briefing
from reviewqueue.delivery.models import Delivery
from tests.support.texts import BLOCKED, CLEAN, DEGRADED
from tests.support.worker import run_due_tasks

TEXTS = st.sampled_from([CLEAN, DEGRADED, BLOCKED])
PAGES_BACK = st.sampled_from([1, 1, 1, 2, 4])


def test_the_promises_hold(store, admin, crm, settings, stop_crm):
    settings.UNDO_SECONDS, settings.SENDS_EMAIL = 0, True
    statuses = set()

    class Life(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.savepoint = transaction.savepoint()
            self.crm(is_up=True, has_case=True)
            self.pk = self.submit()
            self.pages, self.slow_checks, self.texts = [self.now()], [], [BLOCKED]

        def teardown(self):
            transaction.savepoint_rollback(self.savepoint)

        def now(self):
            return Briefing.objects.select_related("revision", "latest_check").get(pk=self.pk)

        def page(self, back):
            return self.pages[max(len(self.pages) - back, 0)]

        def submit(self):
            return store(BLOCKED, external_id="only", recipient_email="dana@company.example").pk

        @rule()
        def submit_again(self):
            assert self.submit() == self.pk

        @rule(is_up=st.sampled_from([True, True, False]), has_case=st.booleans())
        def crm(self, is_up, has_case):
            self.is_readable = is_up and has_case
            number = "TTK10001" if has_case else "gone"
            crm.execute(f"UPDATE support_cases SET case_number = '{number}' WHERE id = 123")
            start = stop_crm()
            if is_up:
                start()

        @rule(text=TEXTS, back=PAGES_BACK)
        def edit(self, text, back):
            page = self.page(back)
            with suppress(Refused):
                revise.edit(admin, self.now(), text, page.revision_number, page.decision_id)
                assert page.revision_number == len(self.texts)
                self.texts += [text] * (text != self.texts[-1])

        @rule(text=TEXTS)
        def retry(self, text):
            with suppress(Refused):
                if submit_retry("generator", self.now(), text, []):
                    assert len(self.texts) == 1
                    self.texts.append(text)

        @rule(back=PAGES_BACK)
        def approve(self, back):
            page = self.page(back)
            with suppress(Refused):
                decide.approve(admin, self.now(), page.latest_check)
                assert self.is_readable
                assert page.revision_number == len(self.texts)

        @rule(back=PAGES_BACK)
        def reject(self, back):
            with suppress(Refused):
                decide.reject(admin, self.now(), self.page(back).revision_number, "No.")

        @rule(back=PAGES_BACK)
        def undo(self, back):
            with suppress(Refused):
                decide.undo(admin, self.now(), self.page(back).decision_id or 0)

        @rule()
        def recheck(self):
            with suppress(Refused):
                recheck(admin, self.now())

        @rule()
        def start_a_slow_check(self):
            self.slow_checks.append(perform_check(briefing := self.now(), briefing.revision))

        @rule()
        def finish_slow_checks(self):
            before = self.now()
            while self.slow_checks:
                with locked(briefing := self.now()):
                    keep_check(briefing, self.slow_checks.pop())
            assert self.now().decision_id == before.decision_id

        @rule()
        def work(self):
            run_due_tasks()

        @invariant()
        def promises(self):
            briefing = self.now()
            statuses.add(briefing.status)
            assert [revision.content for revision in briefing.revisions.all()] == self.texts
            standing = list(briefing.decisions.filter(cancelled_at=None))
            assert standing == ([briefing.decision] if briefing.decision else [])
            assert briefing.latest_check.revision_id == briefing.revision_id
            if briefing.status in ("approved", "released"):
                assert briefing.decision.revision.content == self.texts[-1] != BLOCKED
            assert Delivery.objects.count() == (briefing.status == "released")
            if self.pages[-1].status == "released":
                assert briefing.status == "released"
            self.pages.append(briefing)

    limits = hypothesis.settings(
        max_examples=30, stateful_step_count=30, suppress_health_check=list(hypothesis.HealthCheck)
    )
    run_state_machine_as_test(Life, settings=limits)
    assert statuses >= {"unchecked", "blocked", "failed", "ready", "approved", "rejected"}
