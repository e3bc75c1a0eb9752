from django.urls import path

from reviewqueue.history import views

urlpatterns = [
    path("", views.findings, name="findings"),
    path("models/", views.models, name="models"),
    path("reports/", views.feedback, name="feedback"),
    path("alerts/", views.alerts, name="alerts"),
]
