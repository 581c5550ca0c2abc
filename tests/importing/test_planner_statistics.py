import pytest
from django.db import connection

from evalhub.benchmarks.models import Example, Prediction
from tests.fixtures.files import lines

pytestmark = pytest.mark.only_on("postgres")


def test_the_planner_knows_the_imported_rows_at_once(store):
    tables = [Example._meta.db_table, Prediction._meta.db_table]
    text = lines([f"line {number}" for number in range(500)])
    with connection.cursor() as cursor:
        cursor.execute(f"ANALYZE {', '.join(tables)}")
        store({"large/ref_A.txt": text, "large/pred_copy.txt": text}, score=False)
        cursor.execute("SELECT reltuples FROM pg_class WHERE relname = ANY(%s)", [tables])

        assert cursor.fetchall() == [(500,), (500,)]
