"""Each option reaches every route, and each annotation can be read."""

import importlib
import inspect
import pickle
import typing

import pytest

pytestmark = pytest.mark.one_kernel


def private(name):
    return importlib.import_module(f"urlcodec.{name}")


def taken_by(operation):
    return set(private("_base.recipe").OPERATIONS[operation][0].__annotations__)


def test_each_option_is_taken_by_some_operation_and_by_sql(uc):
    options = set(private("_base.options").Options._fields)
    assert set().union(*map(taken_by, private("_base.recipe").OPERATIONS)) == options
    assert options <= set(private("_sql.functions").SqlOptions.__annotations__)


def test_each_option_has_a_flag(uc):
    parser = private("_command.flags").build_parser()
    commands = (["encode"], ["decode"], ["param", "a"], ["remove", "a"])
    flags = {flag for command in commands for flag in vars(parser.parse_args(command))}
    assert set(private("_base.options").Options._fields) <= flags


def test_each_option_of_an_encoder_is_pickled(uc):
    stored = pickle.dumps(uc.URLEncoder(normalize=True), 0).decode()
    assert [name for name in taken_by("encode") if f"V{name}\n" not in stored] == []


def test_the_core_refuses_an_option_that_it_lacks(compiled, monkeypatch):
    options = private("_base.options").Options
    as_dict = options._asdict
    monkeypatch.setattr(options, "_asdict", lambda self: {**as_dict(self), "new": False})
    with pytest.raises(ValueError, match="makes no plan"):
        compiled.query_pairs("?a", protect="options that are not in use elsewhere")


def test_type_hints(uc, python):
    """The fallback's functions are all in Python."""
    code = """
        import inspect, typing, urlcodec as uc, urlcodec.parse
        public = [getattr(uc, name) for name in uc.__all__] + [uc.parse.install]
        public += [type(uc.FORM.incremental_encoder()), type(uc.FORM.incremental_decoder())]
        for cls in filter(inspect.isclass, public.copy()):
            public += [method for _, method in inspect.getmembers(cls, inspect.isfunction)]
        hints = {item: typing.get_type_hints(item) for item in public if callable(item)}
        print(*hints[uc.encode_many])
    """
    for kernel in (uc.kernel(), "python"):
        assert python(code, URLCODEC_KERNEL=kernel) == "values options return\n"


@pytest.mark.parametrize(("library", "module"), [("duckdb", "duckdb"), ("pyspark", "spark")])
def test_type_hints_of_register(uc, library, module):
    pytest.importorskip(library)
    register = private(module).register
    assert set(typing.get_type_hints(register)) == {
        *inspect.signature(register).parameters,
        "return",
    }
