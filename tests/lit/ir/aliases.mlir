// RUN: pyasyncopt %s -allow-unregistered-dialect | FileCheck %s

// A foreign op's properties and the attributes of a region's arguments use aliases, but give rise to none.
// CHECK:      #map = affine_map<(d0) -> (d0 + 2)>
// CHECK-NEXT: module {
// CHECK-NEXT:   "a.b"() <{alone = affine_map<(d0) -> (d0 + 1)>, shared = #map}> {shared = #map}
// CHECK-NEXT:   func.func @f(%arg0: i32 {a.alone = affine_map<(d0) -> (d0 + 3)>, a.shared = #map})
#shared = affine_map<(i) -> (i + 2)>
"a.b"() <{alone = affine_map<(i) -> (i + 1)>, shared = #shared}> {shared = #shared} : () -> ()
func.func @f(%x: i32 {a.alone = affine_map<(i) -> (i + 3)>, a.shared = #shared}) {
  return
}
