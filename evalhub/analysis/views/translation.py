from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from evalhub.analysis.translation import TranslationHelp
from evalhub.benchmarks import access
from scoring.errors import InputError


@require_POST
def translate_source(request: HttpRequest, task: str, eval_set: str, index: int, place: int) -> HttpResponse:
    translation = TranslationHelp.for_request(request, access.get_set(request.user, task, eval_set))
    try:
        context = {"text": translation.translate(index, place), "lang": translation.target}
    except InputError as error:
        # Drawn where the translation would be: an error page would lose the reader's place.
        context = {"problem": str(error)}
    return render(request, "analysis/parts/translated.html", context)
