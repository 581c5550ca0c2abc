from django.urls import path

from annotations.taxonomies import api, views

urlpatterns = [
    path("tasks/<str:task>/-/taxonomy/", views.taxonomy_page, name="task-taxonomy"),
    path("tasks/<str:task>/-/taxonomy/class/", views.row_page, {"row": "class"}, name="taxonomy-class"),
    path("tasks/<str:task>/-/taxonomy/severity/", views.row_page, {"row": "severity"}, name="taxonomy-severity"),
    path("api/v1/taxonomies/", api.Taxonomies.as_view(), name="api-taxonomies"),
    path("api/v1/taxonomies/<slug:slug>/", api.TaxonomyDetail.as_view(), name="api-taxonomy"),
]
