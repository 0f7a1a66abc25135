"""A listener with a phone."""

from contextlib import contextmanager

from playwright.sync_api import expect

from tests.browser.hearing import listen_to
from tests.browser.helpers import PHONE, button, watched_page


@contextmanager
def phone_at(browser, address, **options):
    with watched_page(browser, address, **PHONE, **options) as phone:
        listen_to(phone)
        yield phone


def count_notes(phone):
    """Play the sound check to its end, and give the number of notes that sounded."""
    before = phone.evaluate("notesStruck")
    button(phone, "Play test sound").click()
    expect(button(phone, "Replay test sound")).to_be_visible()
    return phone.evaluate("notesStruck") - before


def get_ready(phone):
    button(phone, "I agree to take part").click()
    button(phone, str(count_notes(phone))).click()
    button(phone, "None").click()


def reach_question(phone, number):
    expect(phone.get_by_role("heading", name=f"Question {number} of")).to_be_focused()
