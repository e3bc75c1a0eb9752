from django.urls import path

from reviewqueue.operations.health import healthz
from reviewqueue.operations.records_page import records

urlpatterns = [
    path("healthz", healthz, name="healthz"),
    path("records/", records, name="records"),
]
