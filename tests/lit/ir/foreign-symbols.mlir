// RUN: pyasyncopt %s -allow-unregistered-dialect | FileCheck %s

!word = i32
#file = #other.file<"a.c">
#shift = affine_map<(i) -> (i + 1)>

// An alias inside a foreign body is resolved, since its definition is not printed. A string stays as it is.
// CHECK: #map = affine_map<(d0) -> (d0 + 1)>
// CHECK: a = !other.box<i32, "!word">, b = #other.unit<in = #other.file<"a.c">, by = #map>
"case.op"() {a = !other.box<!word, "!word">, b = #other.unit<in = #file, by = #shift>} : () -> ()

// A distinct attribute is renumbered inside a foreign body as it is outside.
// CHECK: a = distinct[0]<>, b = #other.scope<id = distinct[0]<>>
"case.op"() {a = distinct[7]<>, b = #other.scope<id = distinct[7]<>>} : () -> ()

// What a builtin type asks of its parts is taken on trust.
// CHECK: [vector<4x!other.ptr>, memref<4x!other.ptr, #other.layout, #other.space>]
"case.op"() {a = [vector<4x!other.ptr>, memref<4x!other.ptr, #other.layout, #other.space>]} : () -> ()
