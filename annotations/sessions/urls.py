from django.urls import path

from annotations.sessions import api
from annotations.sessions.views import lead, people, raters, setup

OF_SET = "tasks/<str:task>/<str:eval_set>/sessions/"
PAGE = "sessions/<int:id>/"
REST = "api/v1/sessions/<int:id>/"

urlpatterns = [
    path(OF_SET, setup.set_sessions, name="set-sessions"),
    path(OF_SET + "new/", setup.new_session, name="new-session"),
    path(OF_SET + "estimate/", setup.estimate, name="estimate-session"),
    path("sessions/", raters.my_sessions, name="my-sessions"),
    path("join/<slug:token>/", raters.join, name="join-session"),
    path(PAGE, lead.progress, name="session"),
    path(PAGE + "state/", lead.change_state, name="session-state"),
    path(PAGE + "invitation/", lead.change_invitation, name="session-invitation"),
    path(PAGE + "take-part/", people.take_part, name="session-take-part"),
    path(PAGE + "extend/", lead.extend, name="session-extend"),
    path(PAGE + "describe/", lead.describe, name="session-describe"),
    path(PAGE + "reassign/", people.reassign, name="session-reassign"),
    path(PAGE + "exclude/", people.exclude, name="session-exclude"),
    path("api/v1/sessions/", api.Sessions.as_view(), name="api-sessions"),
    path(REST, api.SessionDetail.as_view(), name="api-session"),
    path(REST + "extend/", api.Extension.as_view(), name="api-session-extend"),
    path(REST + "invitation/", api.Invitation.as_view(), name="api-session-invitation"),
    path(REST + "people/", api.People.as_view(), name="api-session-people"),
    path(REST + "people/<str:name>/", api.PersonDetail.as_view(), name="api-session-person"),
    path(REST + "people/<str:name>/reassign/", api.Reassignment.as_view(), name="api-session-reassign"),
    path(REST + "next/", api.Next.as_view(), name="api-session-next"),
    path("api/v1/assignments/<int:id>/submit/", api.Submission.as_view(), name="api-assignment-submit"),
]
