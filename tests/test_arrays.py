import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from anylight.arrays import pack, unpack

some_arrays = arrays(
    st.sampled_from([bool, np.int8, np.uint16, np.uint64, np.float16, np.float64]),
    array_shapes(min_dims=0, min_side=0),
)


@given(st.dictionaries(st.text(), some_arrays, max_size=4))
def test_arrays_come_back_as_they_were_packed(named):
    opened = unpack(pack(named))
    assert list(opened) == list(named)
    for name, array in named.items():
        np.testing.assert_array_equal(opened[name], array, strict=True)
