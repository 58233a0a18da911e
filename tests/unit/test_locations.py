from pyasyncopt.ir.locations import UNKNOWN, FileLocation, FusedLocation, Fusion, Source


def test_columns_count_bytes_along_a_long_line():
    source = Source("f", "é\n" + "é" * 1000 + "x")
    assert source.line_and_column(2) == (2, 1)
    assert source.line_and_column(1002) == (2, 2001)


def test_a_long_chain_of_fusions_resolves_to_one_flat_location():
    places = [FileLocation.get("f", line, 1) for line in range(5000)]
    fusion = Fusion([UNKNOWN])
    for place in places:
        fusion = Fusion([fusion, place, fusion])
    assert fusion.resolved() is FusedLocation.get(places)
