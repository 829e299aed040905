"""What a contestant does in a browser."""

import re
from contextlib import contextmanager

import httpx

PASSWORD = "six takes the row"


def sign_up(page, site, name):
    page.goto(site.url)
    page.get_by_role("link", name="Sign up").first.click()
    page.get_by_label("Username").fill(name)
    page.locator("[name=password1]").fill(PASSWORD)
    page.locator("[name=password2]").fill(PASSWORD)
    page.get_by_role("button", name="Sign up").click()


def upload(page, site, name, text, league="demo"):
    page.goto(f"{site.url}/leagues/{league}/upload/")
    file = {"name": "bot.py", "mimeType": "text/x-python", "buffer": text.encode()}
    page.locator("[type=file]").set_input_files(file)
    page.locator("[name=name]").fill(name)
    page.get_by_role("button", name="Upload").click()


def submit_form(client, path, data, files=None):
    """With an httpx client, where a browser would only be slower."""
    token = re.search(r'csrfmiddlewaretoken" value="(\w+)', client.get(path).text)[1]
    response = client.post(path, data={"csrfmiddlewaretoken": token, **data}, files=files)
    assert response.status_code == 302, response.text


def sign_up_over_http(client, name):
    account = {"username": name, "password1": PASSWORD, "password2": PASSWORD}
    submit_form(client, "/accounts/signup/", account)


@contextmanager
def as_first_admin(url, output, league="/leagues/demo", **options):
    """Yields a function that calls a league's API. `output` holds the link to become the admin."""
    with httpx.Client(base_url=url, trust_env=False, timeout=60, **options) as client:
        account = {"username": "boss", "password1": PASSWORD, "password2": PASSWORD}
        client.headers["Origin"] = url
        submit_form(client, re.search(r"/setup/\w+/", output)[0], account)
        login = {"username": "boss", "password": PASSWORD, "name": "tests"}
        token = client.post("/api/v1/tokens", json=login).json()["token"]
        client.headers["Authorization"] = f"Bearer {token}"

        def api(method, path, **options):
            response = client.request(method, f"/api/v1{league}{path}", **options)
            assert response.is_success, response.text
            return response.json()

        api.client = client
        yield api
