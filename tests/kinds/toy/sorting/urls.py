from django.shortcuts import render
from django.urls import path

from evalhub.benchmarks import access
from evalhub.benchmarks.loading import load_examples


def largest_number(request, task, eval_set):
    found = access.get_set(request.user, task, eval_set)
    numbers = [int(number) for example in load_examples(found).values() for number in example.sources[0].split()]
    return render(request, "kinds/sorting/largest.html", {"eval_set": found, "largest": max(numbers)})


urlpatterns = [path("tasks/<str:task>/<str:eval_set>/largest/", largest_number, name="largest-number")]
