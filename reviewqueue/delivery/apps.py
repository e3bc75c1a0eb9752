from django.apps import AppConfig


class DeliveryConfig(AppConfig):
    name = "reviewqueue.delivery"

    def ready(self) -> None:
        from reviewqueue.briefings.actions.transitions import status_changed
        from reviewqueue.delivery.outbox import announce

        status_changed.connect(announce)
