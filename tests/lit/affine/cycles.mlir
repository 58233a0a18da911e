// In a graph region ops may feed each other. Composing them would never end.
// RUN: pyasyncopt %s -canonicalize -allow-unregistered-dialect | FileCheck %s

// CHECK: affine.apply
%0 = affine.apply affine_map<(i) -> (i + 1)>(%1)
%1 = affine.apply affine_map<(i) -> (i * 2)>(%0)
// CHECK: affine.min
%2 = affine.min affine_map<(i) -> (i, 2)>(%2)
// CHECK: affine.delinearize_index
// CHECK: affine.linearize_index
%3:2 = affine.delinearize_index %4 into (2, 2) : index, index
%4 = affine.linearize_index disjoint [%3#0, %3#1] by (2, 2) : index
"some.use"(%1, %2, %4) : (index, index, index) -> ()
