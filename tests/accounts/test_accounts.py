import re
from io import StringIO

import pytest
from django.contrib.auth.models import Group
from django.core.management import call_command
from django.test import Client

from reviewqueue.accounts.models import Team, Token, User

PASSWORD = "a long password"


def log_in(client, password, **extra):
    return client.post("/login/", {"username": "manager", "password": password}, **extra)


def test_wrong_passwords_lock_that_user_at_that_address(client, manager):
    for _ in range(5):
        log_in(client, "wrong")
    assert log_in(client, PASSWORD).status_code == 429
    assert log_in(client, PASSWORD, REMOTE_ADDR="127.0.0.2").status_code == 302


def test_a_forged_forwarding_header_does_not_escape_the_lock(client, manager, settings):
    settings.BEHIND_PROXY = True
    for n in range(6):
        response = log_in(client, "wrong", headers={"X-Forwarded-For": f"127.0.1.{n}, 127.0.0.9"})
    assert response.status_code == 429


def test_a_password_can_be_changed(client_of, manager):
    new = dict.fromkeys(["new_password1", "new_password2"], "another long phrase")
    client_of(manager).post("/password/", {"old_password": PASSWORD} | new)
    assert User.objects.get(pk=manager.pk).check_password("another long phrase")


def test_a_reset_link_comes_from_the_site_url_and_works_once(client, manager, settings, mailoutbox):
    settings.SENDS_EMAIL = True
    client.post("/password/reset/", {"email": manager.email}, headers={"Host": "localhost"})
    link = re.search(r"http://127\.0\.0\.1:8000(/\S+)", mailoutbox[0].body)[1]
    new = dict.fromkeys(["new_password1", "new_password2"], "another long phrase")
    client.post(client.get(link).url, new)
    assert log_in(client, "another long phrase").status_code == 302
    assert "has been used" in Client().get(link, follow=True).text


def test_without_mail_the_reset_page_says_what_to_do(client, manager):
    response = client.post("/password/reset/", {"email": manager.email}, follow=True)
    assert "Ask an admin" in response.text


@pytest.mark.parametrize("checks_csrf", [False, True])
def test_a_form_that_outlived_its_login_hands_the_text_back(ready, checks_csrf):
    client = Client(enforce_csrf_checks=checks_csrf)
    response = client.post(f"/briefings/{ready.pk}/edit/", {"content": "My <b>work</b>"})
    assert response.status_code == 403
    assert "My &lt;b&gt;work&lt;/b&gt;" in response.text


def test_createtoken_prints_only_the_token_and_keeps_a_digest(db):
    call_command("createtoken", "generator", stdout=(output := StringIO()))
    secret = output.getvalue().removesuffix("\n")
    assert Token.find(secret).name == "generator"
    assert secret not in str(list(Token.objects.values()))


def test_an_admin_makes_a_token_and_sees_it_once(client_of, admin):
    client = client_of(admin)
    page = client.post("/admin/accounts/token/add/", {"name": "generator"}, follow=True)
    secret = re.search(r"rq_[\w-]+", page.text)[0]
    assert secret not in client.get(f"/admin/accounts/token/{Token.find(secret).pk}/change/").text


def test_an_admin_adds_a_user_with_a_role_and_a_team(client_of, admin, support):
    role = Group.objects.get_or_create(name="Managers")[0]
    form = {"username": "new", "password1": PASSWORD, "password2": PASSWORD}
    client_of(admin).post(
        "/admin/accounts/user/add/", form | {"groups": role.pk, "teams": support.pk}
    )
    user = User.objects.get(username="new")
    assert (user.can_decide, user.can_edit, list(user.teams.all())) == (True, False, [support])


def test_deleting_a_team_cannot_expose_its_briefings(client_of, admin, ready):
    client_of(admin).post(f"/admin/accounts/team/{ready.team_id}/delete/", {"post": "yes"})
    assert Team.objects.filter(pk=ready.team_id).exists()
