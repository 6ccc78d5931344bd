import pytest
import sqlalchemy as sa
from alembic import command

from wakeful.errors import WakefulError
from wakeful.store.engines import open_engines
from wakeful.store.migrations import alembic_config, migrate


@pytest.fixture
def connection(tmp_path, database_url):
    engine = open_engines(database_url, tmp_path).writer
    with engine.begin() as connection:
        migrate(connection)
        yield connection
    engine.dispose()


def test_the_migrations_make_the_tables_that_the_code_describes(connection):
    command.check(alembic_config(connection))
    connection.execute(sa.text("ALTER TABLE hooks ADD COLUMN stray integer"))
    with pytest.raises(Exception, match="stray"):
        command.check(alembic_config(connection))


def test_a_database_from_a_newer_wakeful_is_refused(connection):
    connection.execute(sa.text("UPDATE wakeful_version SET version_num = '9999'"))
    with pytest.raises(WakefulError, match="newer Wakeful"):
        migrate(connection)
