from django.urls import path

from annotations.taxonomies import api

urlpatterns = [
    path("api/v1/taxonomies/", api.Taxonomies.as_view(), name="api-taxonomies"),
    path("api/v1/taxonomies/<slug:slug>/", api.TaxonomyDetail.as_view(), name="api-taxonomy"),
]
