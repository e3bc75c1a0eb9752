from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from reviewqueue.accounts import views

urlpatterns = [
    path("login/", LoginView.as_view(template_name="accounts/login.html"), name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("password/", views.ChangePassword.as_view(), name="password_change"),
    path("password/reset/", views.ResetPassword.as_view(), name="password_reset"),
    path(
        "password/reset/<uidb64>/<token>/",
        views.SetNewPassword.as_view(),
        name="password_reset_confirm",
    ),
]
