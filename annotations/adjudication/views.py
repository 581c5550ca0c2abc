"""The page on which a manager settles the items that raters disagree on."""

from collections.abc import Sequence
from string import ascii_uppercase
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotations.adjudication import services
from annotations.adjudication.services import Dispute
from annotations.models import AnnotationSession, Assignment
from annotations.rating.items import item_context
from annotations.rating.protocols.registry import protocol_of
from annotations.rating.work import own_labels, shown_outputs
from annotations.sessions.access import get_session, is_withheld, session_to_change
from annotations.sessions.items import items_at
from annotations.sessions.rater_names import rater_names
from annotations.sessions.results.accepted import acceptances
from annotations.taxonomies.tree import TaxonomyTree
from evalhub.accounts.models import User
from evalhub.accounts.roles import SignInRequired
from scoring.errors import InputError

# Of the list beside the item: how many before the one on screen, and how many in all.
_LISTED_BEFORE, _LISTED = 5, 20


class SettlingForm(forms.Form):
    item = forms.CharField()
    seen = forms.CharField(required=False, empty_value=None)
    accept = forms.IntegerField(required=False)
    response = forms.JSONField(required=False)
    withdraw = forms.BooleanField(required=False)


def adjudicate(request: HttpRequest, id: int) -> HttpResponse:
    if not isinstance(user := request.user, User):
        raise SignInRequired
    session = session_to_change(user, id) if request.method == "POST" else get_session(user, id, manage=True)
    if is_withheld(session, user):
        return render(request, "annotations/adjudication/page.html", {"session": session, "blinded": True}, status=403)
    disputes = services.disagreements(session)
    if request.method == "POST":
        return _settle(request, session, user, disputes)
    wanted = request.GET.get("item")
    found = [index for index, each in enumerate(disputes) if (each.item == wanted if wanted else not each.adjudicator)]
    first = max(0, found[0] - _LISTED_BEFORE) if found else 0
    listed = disputes[first : first + _LISTED]
    context = {
        "session": session,
        "protocol": protocol_of(session),
        "disputes": listed,
        "rows": list(zip(listed, _blind_names(session, listed), strict=True)),
        "total": len(disputes),
        "settled": sum(bool(each.adjudicator) for each in disputes),
        "named": not session.blind or session.state == AnnotationSession.State.CLOSED,
    }
    if found:
        index = found[0]
        context |= {
            "dispute": disputes[index],
            "previous": disputes[index - 1] if index else None,
            "next": next(iter(disputes[index + 1 :]), None),
            **_stacked(session, disputes[index].item, named=bool(context["named"])),
        }
    return render(request, "annotations/adjudication/page.html", context)


def _blind_names(session: AnnotationSession, disputes: Sequence[Dispute]) -> list[str]:
    """What tells the items of one example apart. A letter stands for another system in each example."""
    items, names = items_at(session, {each.position for each in disputes}), []
    for each in disputes:
        keys = sorted({each.item, *(item.key for item in items[each.position])}, key=services.blind_order)
        place = keys.index(each.item)
        # Within a pair, A and B are its sides.
        name = f"pair {place + 1}" if protocol_of(session).outputs_per_item > 1 else f"output {_letters(place)}"
        names.append(name if len(keys) > 1 else "")
    return names


def _letters(place: int) -> str:
    """A to Z, then AA."""
    rounds, letter = divmod(place, len(ascii_uppercase))
    return (_letters(rounds - 1) if rounds else "") + ascii_uppercase[letter]


def _settle(request: HttpRequest, session: AnnotationSession, user: User, disputes: Sequence[Dispute]) -> HttpResponse:
    form = SettlingForm(request.POST)
    if not form.is_valid():
        raise InputError("The form was not complete. Go back, reload the page and try again.")
    item, seen, accept, response = (form.cleaned_data[name] for name in ("item", "seen", "accept", "response"))
    same_item = redirect(f"{request.path}?{urlencode({'item': item})}")
    try:
        if form.cleaned_data["withdraw"]:
            services.withdraw(session=session, item=item, seen=seen)
            messages.success(
                request, "Withdrawn. The item now counts by its ratings, without those of excluded raters."
            )
            return same_item
        chosen = {"accept": accept, "labels": request.POST.getlist("labels"), "response": response}
        services.adjudicate(session=session, user=user, item=item, seen=seen, **chosen)
    except services.Outdated as error:
        messages.error(request, str(error))
        return same_item
    index = next((index for index, each in enumerate(disputes) if each.item == item), len(disputes))
    following = next((each for each in disputes[index + 1 :] if not each.adjudicator), None)
    return redirect(f"{request.path}?{urlencode({'item': following.item})}" if following else request.path)


def _stacked(session: AnnotationSession, item: str, *, named: bool) -> dict[str, Any]:
    """Every answer is put as if its rater had seen the outputs in the first rater's order."""
    protocol, tree = protocol_of(session), TaxonomyTree(session.taxonomy)
    # It is taken first, so that a change while the page is drawn makes the page outdated.
    seen = services.fingerprint(session, item)
    ratings, settled = services.ratings_of(session, item), services.adjudication_of(session, item)
    first = next(filter(None, [*ratings, settled]))
    outputs = shown_outputs(first)
    excluded = set(session.participants.filter(excluded=True).values_list("rater", flat=True))
    accepted = acceptances(session, session.assignments.filter(item=item))
    names = rater_names(each.rater_id for each in ratings)

    def response_of(assignment: Assignment) -> dict[str, Any]:
        in_order = assignment.outputs.filter(order=0, prediction=outputs[0].pk).exists()
        return assignment.response if in_order else protocol.swapped(assignment.response)

    rows: list[dict[str, Any]] = []
    for each in ratings:
        labels, response = own_labels(each, deleted_at=None), response_of(each)
        penalty = sum(tree.penalty(label["classes"], label["severity"]) for label in labels)
        verdict = protocol.describe(response) if response else f"Penalty {penalty:g}"
        row = {"id": each.pk, "rater": names[each.rater_id], "verdict": verdict, "labels": labels}
        rows.append({**row, "excluded": each.rater_id in excluded, "accepted": each.rater_id in accepted})
    if settled:
        ticked = [
            extra.get("accepted") for extra in settled.labels.filter(deleted_at=None).values_list("extra", flat=True)
        ]
    else:
        ticked = services.unanimous_labels(session, item)
    responses = [response_of(each) for each in ([settled] if settled else ratings)]
    state = {
        "taxonomy": tree.to_json(),
        "labels": {row["id"]: row["labels"] for row in rows},
        "ticked": ticked,
        "rivals": services.rivals(services.labels_of(ratings)),
        "response": responses[0] if all(each == responses[0] for each in responses) else {},
    }
    return {**item_context(first, outputs, named=named), "ratings": rows, "state": state, "seen": seen}
