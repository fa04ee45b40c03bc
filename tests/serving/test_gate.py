import itertools
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from hypothesis import given
from hypothesis import strategies as st

from tlstm_keras.serving.gate import RequestGate
from tlstm_keras.serving.layout import MAX_CELLS

CHEAP = 60_000
shapes = st.tuples(st.integers(1, 64), st.integers(1, 60)) | st.tuples(
    st.just(1), st.integers(200, 2000)
)


@given(st.lists(shapes, min_size=2, max_size=8))
def test_no_merger_of_requests_in_flight_is_refused_or_wasteful(requests):
    gate, in_flight, seen, lock = RequestGate(CHEAP), [], [], threading.Lock()

    def send(shape):
        with gate.admit(shape):
            with lock:
                in_flight.append(shape)
                seen.append(list(in_flight))
            time.sleep(0.002)
            with lock:
                in_flight.remove(shape)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(send, requests))
    assert len(seen) == len(requests)
    for together, count in itertools.product(seen, (2, 3, 4)):
        for batch in itertools.combinations(together, count):
            widest = max(width for _, width in batch)
            padded = sum(rows for rows, _ in batch) * widest * (widest + 1)
            needed = sum(rows * width * (width + 1) for rows, width in batch)
            assert padded <= min(MAX_CELLS, max(CHEAP, 2 * needed))


def test_ordinary_neighbours_go_together_but_not_very_long_sentences():
    gate = RequestGate(CHEAP)
    assert gate.may_merge([(64, 26), (64, 23), (64, 20)])
    assert gate.may_merge([(64, 12), (64, 8), (64, 3), (64, 1)])
    assert not gate.may_merge([(1, 1500), (1, 1500)])
    assert not gate.may_merge([(1, 1000), (3, 5)])
