from evalhub.benchmarks.models.changes import Change
from evalhub.benchmarks.models.folders import WatchedFolder
from evalhub.benchmarks.models.imports import PendingUpload, ProvisionalTask, ReplacedGold, WaitingGold
from evalhub.benchmarks.models.jobs import Installation, Job, Shard, Worker
from evalhub.benchmarks.models.prepared import PreparedView
from evalhub.benchmarks.models.reasons import Reason
from evalhub.benchmarks.models.replaced_scores import ReplacedScore
from evalhub.benchmarks.models.runs import Prediction, Publication, Run, Score, System
from evalhub.benchmarks.models.service_cache import CachedAnswer
from evalhub.benchmarks.models.sets import EvalSet, Example, GoldRelation, Tag
from evalhub.benchmarks.models.tasks import Membership, Task
from evalhub.benchmarks.models.texts import AlignedRun, CountedText

__all__ = [
    "AlignedRun",
    "CachedAnswer",
    "Change",
    "CountedText",
    "EvalSet",
    "Example",
    "GoldRelation",
    "Installation",
    "Job",
    "Membership",
    "PendingUpload",
    "Prediction",
    "PreparedView",
    "ProvisionalTask",
    "Publication",
    "Reason",
    "ReplacedGold",
    "ReplacedScore",
    "Run",
    "Score",
    "Shard",
    "System",
    "Tag",
    "Task",
    "WaitingGold",
    "WatchedFolder",
    "Worker",
]
