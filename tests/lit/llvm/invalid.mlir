// RUN: pyasyncopt %s -split-input-file -verify-diagnostics

// expected-error@below {{invalid array element type: '!llvm.void'}}
func.func private @f(!llvm.array<4 x void>)

// -----

// expected-error@below {{expected integer value}}
func.func private @f(!llvm.array<x i32>)

// -----

// expected-error@below {{unknown LLVM type: bogus}}
func.func private @f(!llvm.array<4 x bogus>)

// -----

// expected-error@below {{expected valid keyword}}
func.func private @f(!llvm.array<4 x>)

// -----

// expected-error@below {{invalid function result type: '!llvm.func<void ()>'}}
func.func private @f(!llvm.func<func<void ()> ()>)

// -----

// expected-error@below {{invalid function argument type: '!llvm.void'}}
func.func private @f(!llvm.func<void (void)>)

// -----

// expected-error@below {{expected ')'}}
func.func private @f(!llvm.func<void (..., i32)>)

// -----

// expected-error@below {{struct without a body only allowed in a recursive struct}}
func.func private @f(!llvm.struct<"a">)

// -----

// expected-error@below {{only identified structs can be opaque}}
func.func private @f(!llvm.struct<opaque>)

// -----

// expected-error@below {{invalid LLVM structure element type: '!llvm.void'}}
func.func private @f(!llvm.struct<(void)>)

// -----

// expected-error@below {{invalid LLVM structure element type: '!llvm.label'}}
func.func private @f(!llvm.struct<"a", (label)>)

// -----

// expected-error@below {{identified type already used with a different body}}
func.func private @f(!llvm.struct<"a", (i32)>, !llvm.struct<"a", (i64)>)

// -----

// expected-error@below {{identified type already used with a different body}}
func.func private @f(!llvm.struct<"a", ()>, !llvm.struct<"a", packed ()>)

// -----

// expected-error@below {{identified type already used with a different body}}
func.func private @f(!llvm.struct<"a", opaque>, !llvm.struct<"a", ()>)

// -----

// expected-error@below {{redeclaring defined struct as opaque}}
func.func private @f(!llvm.struct<"a", ()>, !llvm.struct<"a", opaque>)

// -----

// expected-error@below {{identifier already used for an enclosing struct}}
func.func private @f(!llvm.struct<"a", (struct<"a", (i32)>)>)

// -----

// expected-error@below {{expected valid keyword}}
func.func private @f(!llvm.struct<(i32,)>)

// -----

// expected-error@below {{failed to parse parameter list for target extension type}}
func.func private @f(!llvm.target<"t", 1, i32>)

// -----

// expected-error@below {{expected string}}
func.func private @f(!llvm.target<t>)

// -----

// expected-error@below {{expected valid keyword}}
// expected-error@below {{failed to parse parameter list for target extension type}}
func.func private @f(!llvm.target<"t", >)

// -----

// expected-error@below {{unknown LLVM type: nothing}}
func.func private @f(!llvm.nothing)

// -----

// expected-error@below {{expected integer value}}
func.func private @f(!llvm.ptr<"a">)

// -----

// expected-error@below {{failed to verify 'elementType': VectorElementTypeInterface instance}}
func.func private @f(vector<4x!llvm.void>)

// -----

// expected-error@below {{invalid memref element type}}
func.func private @f(memref<4x!llvm.ptr>)

// -----

// expected-error@below {{invalid memref element type}}
func.func private @f(memref<4x!llvm.struct<()>>)

// -----

// expected-error@below {{"llvm.byval" attribute attached to non-pointer LLVM type}}
func.func private @f(i32 {llvm.byval = i32})

// -----

// expected-error@below {{"llvm.elementtype" should be a type attribute}}
func.func private @f(!llvm.ptr {llvm.elementtype})

// -----

// expected-error@below {{"llvm.alignstack" should be an integer attribute}}
func.func private @f(!llvm.ptr {llvm.alignstack})

// -----

// expected-error@below {{expected one of [external, available_externally, linkonce, linkonce_odr, weak, weak_odr, append}}
// expected-error@below {{failed to parse LinkageAttr parameter 'linkage'}}
module attributes {test.a = #llvm.linkage<odd>} {}

// -----

// expected-error@below {{expected keyword for LLVM linkage types}}
// expected-error@below {{failed to parse LinkageAttr parameter 'linkage'}}
module attributes {test.a = #llvm.linkage<3>} {}

// -----

// expected-error@below {{expected ::mlir::LLVM::FastmathFlags to be one of: none, nnan, ninf, nsz, arcp, contract, afn,}}
// expected-error@below {{failed to parse LLVM_FastmathFlagsAttr parameter 'value'}}
module attributes {test.a = #llvm.fastmath<odd>} {}

// -----

// expected-error@below {{target features must start with '+' or '-'}}
module attributes {test.a = #llvm.target_features<["avx"]>} {}

// -----

// expected-error@below {{target features can not be null or empty}}
module attributes {test.a = #llvm.target_features<[""]>} {}

// -----

// expected-error@below {{target features can not contain ','}}
module attributes {test.a = #llvm.target_features<["+a,+b"]>} {}

// -----

// expected-error@below {{id of an alias scope must be a StringAttr or a DistrinctAttr}}
module attributes {test.a = #llvm.alias_scope<id = 1, domain = <id = "d">>} {}

// -----

// expected-error@below {{struct is missing required parameter: domain}}
module attributes {test.a = #llvm.alias_scope<id = "a">} {}

// -----

// expected-error@below {{duplicate or unknown struct parameter name: id}}
module attributes {test.a = #llvm.alias_scope_domain<id = "a", id = "b">} {}

// -----

// expected-error@below {{invalid kind of attribute specified}}
// expected-error@below {{failed to parse LLVM_AccessGroupAttr parameter 'id'}}
module attributes {test.a = #llvm.access_group<id = 1>} {}

// -----

// expected-error@below {{invalid kind of attribute specified}}
// expected-error@below {{failed to parse LLVM_TBAATagAttr parameter 'base_type'}}
module attributes {test.a = #llvm.tbaa_tag<base_type = #llvm.tbaa_root, access_type = #llvm.tbaa_root, offset = 0>} {}

// -----

// expected-error@below {{invalid kind of attribute specified}}
// expected-error@below {{failed to parse LLVM_TBAAMemberAttr parameter 'typeDesc'}}
// expected-error@below {{failed to parse LLVM_TBAATypeDescriptorAttr parameter 'members'}}
module attributes {test.a = #llvm.tbaa_type_desc<id = "a", members = {<1, 0>}>} {}

// -----

// expected-error@below {{invalid debug info debug info tag name: odd}}
// expected-error@below {{failed to parse LLVM_DIBasicTypeAttr parameter 'tag'}}
module attributes {test.a = #llvm.di_basic_type<tag = odd, name = "a">} {}

// -----

// expected-error@below {{invalid kind of attribute specified}}
// expected-error@below {{failed to parse LLVM_DIBasicTypeAttr parameter 'name'}}
module attributes {test.a = #llvm.di_basic_type<name = 1>} {}

// -----

// expected-error@below {{invalid kind of attribute specified}}
// expected-error@below {{failed to parse LLVM_DIDerivedTypeAttr parameter 'baseType'}}
module attributes {test.a = #llvm.di_derived_type<baseType = 1>} {}

// -----

// expected-error@below {{invalid kind of attribute specified}}
// expected-error@below {{failed to parse LLVM_DILocalVariableAttr parameter 'scope'}}
module attributes {test.a = #llvm.di_local_variable<scope = #llvm.di_null_type>} {}

// -----

// expected-error@below {{expected one of [Virtual, PureVirtual, LocalToUnit, Definition, Optimized, Pure, Elemental, Rec}}
// expected-error@below {{failed to parse LLVM_DISubprogramAttr parameter 'subprogramFlags'}}
module attributes {test.a = #llvm.di_subprogram<subprogramFlags = Odd>} {}

// -----

// expected-error@below {{invalid debug info debug info operation encoding name: odd}}
// expected-error@below {{failed to parse LLVM_DIExpressionAttr parameter 'operations'}}
module attributes {test.a = #llvm.di_expression<[odd]>} {}

// -----

// expected-error@below {{invalid kind of attribute specified}}
// expected-error@below {{failed to parse LoopUnrollAttr parameter 'count'}}
// expected-error@below {{failed to parse LoopAnnotationAttr parameter 'unroll'}}
module attributes {test.a = #llvm.loop_annotation<unroll = <count = "a">>} {}

// -----

// expected-error@below {{duplicate or unknown struct parameter name: odd}}
module attributes {test.a = #llvm.loop_annotation<odd = true>} {}

// -----

// expected-error@below {{invalid kind of type specified: expected builtin.integer, but found 'f32'}}
module attributes {test.a = #llvm.constant_range<f32, 0, 1>} {}

// -----

// expected-error@below {{only integer and string values are currently supported for unknown key '"k"'}}
module attributes {test.a = #llvm.mlir.module_flag<max, "k", [1]>} {}

// -----

// expected-error@below {{unknown attribute `odd` in dialect `llvm`}}
module attributes {test.a = #llvm.odd} {}

// -----

llvm.func @f(%x: f32) {
  // expected-error@below {{'llvm.add' op operand #0 must be signless integer or LLVM dialect-compatible vector of signless}}
  %0 = llvm.add %x, %x : f32
  llvm.return
}

// -----

llvm.func @f(%a: i32) {
  // expected-error@below {{custom op 'llvm.add' expected one of [none, nsw, nuw] for LLVM integer overflow flags, got: odd}}
  %0 = llvm.add %a, %a overflow<odd> : i32
  llvm.return
}

// -----

llvm.func @f(%a: i32) {
  // expected-error@below {{custom op 'llvm.add' expected keyword for LLVM integer overflow flags}}
  %0 = llvm.add %a, %a overflow<> : i32
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error@below {{'llvm.getelementptr' op type 'i32' cannot be indexed (index #1)}}
  %0 = llvm.getelementptr %p[0, 0] : (!llvm.ptr) -> !llvm.ptr, i32
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error@below {{'llvm.getelementptr' op index 1 indexing a struct is out of bounds}}
  %0 = llvm.getelementptr %p[0, 2] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i32)>
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error@below {{expected SSA operand}}
  %0 = llvm.getelementptr %p[] : (!llvm.ptr) -> !llvm.ptr, i32
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error@below {{custom op 'llvm.getelementptr' integer value too large}}
  %0 = llvm.getelementptr %p[4294967296] : (!llvm.ptr) -> !llvm.ptr, i32
  llvm.return
}

// -----

llvm.func @f(%a: i32) {
  // expected-error@below {{custom op 'llvm.alloca' expected integer alignment}}
  %0 = llvm.alloca %a x i32 {alignment = "a"} : (i32) -> !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%a: i32) {
  // expected-error@below {{'llvm.alloca' op requires attribute 'elem_type'}}
  %0 = llvm.alloca %a x i32 : (i32) -> i32
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error@below {{'llvm.load' op expected op to return a single LLVM pointer type}}
  %0 = llvm.load %p dereferenceable<bytes = 4> : !llvm.ptr -> i32
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error@below {{'llvm.load' op result #0 must be LLVM type with size, but got '!llvm.void'}}
  %0 = llvm.load %p : !llvm.ptr -> !llvm.void
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error@below {{'llvm.load' op result #0 must be LLVM type with size, but got '!llvm.struct<"o", opaque>'}}
  %0 = llvm.load %p : !llvm.ptr -> !llvm.struct<"o", opaque>
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error@below {{'llvm.load' op result #0 must be LLVM type with size, but got 'index'}}
  %0 = llvm.load %p : !llvm.ptr -> index
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error@below {{'llvm.load' op unsupported type 'vector<2xi32>' for atomic access}}
  %0 = llvm.load %p atomic acquire {alignment = 4} : !llvm.ptr -> vector<2xi32>
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error@below {{custom op 'llvm.load' 'llvm.load' op attribute 'tbaa' failed to satisfy constraint: LLVM dialec}}
  %0 = llvm.load %p {tbaa = [1]} : !llvm.ptr -> i32
  llvm.return
}

// -----

llvm.func @f(%a: i32, %p: !llvm.ptr) {
  // expected-error@below {{'llvm.store' op unsupported ordering 'acq_rel'}}
  llvm.store %a, %p atomic acq_rel {alignment = 4} : i32, !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%a: i32, %p: !llvm.ptr) {
  // expected-error@below {{'llvm.atomicrmw' op expected at least 'monotonic' ordering}}
  %0 = llvm.atomicrmw add %p, %a unordered : !llvm.ptr, i32
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %v: vector<4xf32>) {
  // expected-error@below {{'llvm.atomicrmw' op unexpected LLVM IR type for 'xchg' bin_op}}
  %0 = llvm.atomicrmw xchg %p, %v monotonic : !llvm.ptr, vector<4xf32>
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %m: vector<4xi1>) {
  // expected-error@below {{'llvm.atomicrmw' op expected LLVM IR floating point type for vector element}}
  %0 = llvm.atomicrmw fadd %p, %m monotonic : !llvm.ptr, vector<4xi1>
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %c: i1) {
  // expected-error@below {{'llvm.cmpxchg' op unexpected LLVM IR type}}
  %0 = llvm.cmpxchg %p, %c, %c monotonic monotonic : !llvm.ptr, i1
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error@below {{'llvm.fence' op can be given only acquire, release, acq_rel, and seq_cst orderings}}
  llvm.fence monotonic
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error@below {{'llvm.bitcast' op cannot cast pointers of different address spaces, use 'llvm.addrspacecast' in}}
  %0 = llvm.bitcast %p : !llvm.ptr to !llvm.ptr<1>
  llvm.return
}

// -----

llvm.func @f(%ps: vector<2x!llvm.ptr>) {
  // expected-error@below {{'llvm.bitcast' op cannot cast vector of pointers to pointer}}
  %0 = llvm.bitcast %ps : vector<2x!llvm.ptr> to !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%m: vector<4xi1>) {
  // expected-error@below {{input type is a vector but output type is an integer}}
  %0 = llvm.sext %m : vector<4xi1> to i64
  llvm.return
}

// -----

llvm.func @f(%x: f32) {
  // expected-error@below {{'llvm.icmp' op operand #0 must be signless integer or LLVM dialect-compatible vector of signles}}
  %0 = llvm.icmp "eq" %x, %x : f32
  llvm.return
}

// -----

llvm.func @f(%a: i32) {
  // expected-error@below {{expected attribute value}}
  %0 = llvm.icmp eq %a, %a : i32
  llvm.return
}

// -----

llvm.func @f(%a: i32) {
  // expected-error@below {{'llvm.icmp' op failed to verify that result type has i1 element type and same shape as operands}}
  %0 = "llvm.icmp"(%a, %a) {predicate = 0} : (i32, i32) -> vector<4xi1>
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error@below {{'llvm.mlir.constant' op attribute and type have different float semantics}}
  %0 = llvm.mlir.constant(1.0 : f32) : f64
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error@below {{'llvm.mlir.constant' op expected integer type of width 8}}
  %0 = llvm.mlir.constant(1.0 : f8E5M2) : i16
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error@below {{'llvm.mlir.constant' op expected integer type}}
  %0 = llvm.mlir.constant(1 : i32) : f32
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error@below {{'llvm.mlir.constant' op expected vector or array type}}
  %0 = llvm.mlir.constant(dense<1> : vector<2xi32>) : i32
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error@below {{'llvm.mlir.constant' op type and attribute have a different number of elements: 3 vs. 2}}
  %0 = llvm.mlir.constant(dense<1> : vector<2xi32>) : vector<3xi32>
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error@below {{'llvm.mlir.constant' op expected integer element type for integer elements attribute}}
  %0 = llvm.mlir.constant(dense<1> : vector<2xi32>) : vector<2xf32>
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error@below {{'llvm.mlir.constant' op attribute and type have different float semantics}}
  %0 = llvm.mlir.constant(dense<1.0> : tensor<2x2xf32>) : !llvm.array<2 x vector<2xf64>>
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error@below {{'llvm.mlir.constant' op only supports integer, float, string or elements attributes}}
  %0 = llvm.mlir.constant(unit) : i32
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error@below {{'llvm.mlir.constant' op expected array or struct type for array attribute}}
  %0 = llvm.mlir.constant([1]) : i32
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error@below {{'llvm.mlir.constant' op expected element of array attribute to be floating point or integer}}
  %0 = llvm.mlir.constant([1, "a"]) : !llvm.struct<(i64, i64)>
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error@below {{'llvm.mlir.constant' op nested attribute for struct element at index 0 must be a zero, or undef}}
  %0 = llvm.mlir.constant([1]) : !llvm.array<1 x struct<(i64)>>
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error@below {{'llvm.mlir.constant' op does not support target extension type.}}
  %0 = llvm.mlir.constant(0) : !llvm.target<"spirv.Event">
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error@below {{'llvm.mlir.addressof' op must reference a global defined by 'llvm.mlir.global', 'llvm.mlir.alia}}
  %0 = llvm.mlir.addressof @nothing : !llvm.ptr
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error@below {{'llvm.dso_local_equivalent' op must reference a global defined by 'llvm.func' or 'llvm.mlir.ali}}
  %0 = llvm.dso_local_equivalent @nothing : !llvm.ptr
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error@below {{'llvm.blockaddress' op expects an existing block label target in the referenced function}}
  %0 = llvm.blockaddress <function = @nothing, tag = <id = 1>> : !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%a: i32) {
  // expected-error@below {{'llvm.call' op incorrect number of operands (0) for callee (expecting: 1)}}
  llvm.call @f() : () -> ()
  llvm.return
}

// -----

llvm.func @f(%a: i32) {
  // expected-error@below {{'llvm.call' op indirect call expects a pointer as callee: 'i32'}}
  llvm.call %a() : i32, () -> ()
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error@below {{custom op 'llvm.call' expected string}}
  // expected-error@below {{custom op 'llvm.call' expect operand bundle tag}}
  llvm.call %p() [1] : !llvm.ptr, () -> ()
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error@below {{'llvm.call_intrinsic' op intrinsic name must start with 'llvm.'}}
  llvm.call_intrinsic "sin"() : () -> ()
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error@below {{custom op 'llvm.call_intrinsic' expected function with 0 or 1 result}}
  %0:2 = llvm.call_intrinsic "llvm.sin"() : () -> (i32, i32)
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error@below {{'llvm.inline_asm' op tail call kind 'musttail' is not supported by this operation}}
  llvm.inline_asm tail_call_kind = <musttail> "", "" : () -> ()
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error@below {{llvm.landingpad needs to be in a function with a personality}}
  %0 = llvm.landingpad cleanup : i32
  llvm.return
}

// -----

llvm.func @f(%x: f32) {
  // expected-error@below {{'llvm.intr.sincos' op expected result type to be an homogeneous struct with two elements matchi}}
  %0 = llvm.intr.sincos(%x) : (f32) -> f32
  llvm.return
}

// -----

llvm.func @f(%m: vector<4xi1>, %ps: vector<2x!llvm.ptr>) {
  // expected-error@below {{'llvm.intr.masked.gather' op expected operand #1 type to be 'vector<4x!llvm.ptr>'}}
  %0 = llvm.intr.masked.gather %ps, %m {alignment = 4 : i32} : (vector<2x!llvm.ptr>, vector<4xi1>) -> vector<4xf32>
  llvm.return
}

// -----

llvm.func @f(%v: vector<4xf32>, %m: vector<4xi1>, %ps: vector<2x!llvm.ptr>) {
  // expected-error@below {{'llvm.intr.masked.scatter' op expected operand #2 type to be 'vector<4x!llvm.ptr>'}}
  llvm.intr.masked.scatter %v, %ps, %m {alignment = 4 : i32} : vector<4xf32>, vector<4xi1> into vector<2x!llvm.ptr>
  llvm.return
}

// -----

llvm.func @f(%v: vector<4xf32>) {
  // expected-error@below {{'llvm.intr.vector.interleave2' op failed to verify that result has twice as many elements as 'v}}
  %0 = "llvm.intr.vector.interleave2"(%v, %v) : (vector<4xf32>, vector<4xf32>) -> vector<[8]xf32>
  llvm.return
}

// -----

llvm.func @f(%v: vector<4xf32>) {
  // expected-error@below {{'llvm.intr.vector.interleave2' op failed to verify that result has twice as many elements as 'v}}
  %0 = "llvm.intr.vector.interleave2"(%v, %v) : (vector<4xf32>, vector<4xf32>) -> vector<9xf32>
  llvm.return
}

// -----

llvm.func @f(%v: vector<4xf32>) {
  // expected-error@below {{'llvm.intr.vector.interleave2' op failed to verify that result has twice as many elements as 'v}}
  %0 = "llvm.intr.vector.interleave2"(%v, %v) : (vector<4xf32>, vector<4xf32>) -> vector<8xf16>
  llvm.return
}

// -----

llvm.func @f(%x: f32) {
  // expected-error@below {{'llvm.intr.experimental.constrained.fptrunc' op attribute 'roundingmode' failed to satisfy cons}}
  %0 = llvm.intr.experimental.constrained.fptrunc %x invalid strict : f32 to f16
  llvm.return
}

// -----

llvm.func @f(%x: f32) {
  // expected-error@below {{'llvm.intr.sqrt' op requires the same type for all operands and results}}
  %0 = llvm.intr.sqrt(%x) : (f32) -> f64
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error@below {{'llvm.mlir.global' op symbol's parent must have the SymbolTable trait}}
  llvm.mlir.global @g() : i32
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error@below {{'llvm.linker_options' op must appear at the module level}}
  llvm.linker_options ["a"]
  llvm.return
}

// -----

llvm.func @f(%c: i1) {
  // expected-error@below {{expects number of branch weights to match number of successors: 1 vs 2}}
  llvm.cond_br %c weights([1]), ^a, ^a
^a:
  llvm.return
}

// -----

llvm.func @f(%c: i1) {
  // expected-error@below {{branch weights cannot all be zero}}
  llvm.cond_br %c weights([0, 0]), ^a, ^a
^a:
  llvm.return
}

// -----

llvm.func @f(%a: i32) {
  // expected-error@below {{'llvm.switch' op expects number of case values to match number of case destinations}}
  "llvm.switch"(%a)[^a, ^a] <{case_operand_segments = array<i32: 0>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> ()
^a:
  llvm.return
}

// -----

llvm.func @f(%a: i32) {
  // expected-error@below {{expects case value type to match condition value type}}
  "llvm.switch"(%a)[^a, ^a] <{case_operand_segments = array<i32: 0>, case_values = dense<1> : vector<1xi64>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> ()
^a:
  llvm.return
}

// -----

llvm.func @f(%a: i32) {
  // expected-error@below {{custom op 'llvm.switch' number of operands and types do not match: got 2 operands and 1 types}}
  llvm.switch %a : i32, ^a [1: ^a(%a, %a : i32)]
^a:
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error@below {{first operation in unwind destination should be a llvm.landingpad operation}}
  llvm.invoke @f() to ^a unwind ^a : () -> ()
^a:
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error@below {{custom op 'llvm.br' 'llvm.br' op attribute 'loop_annotation' failed to satisfy constraint:}}
  llvm.br ^a {loop_annotation = 1}
^a:
  llvm.return
}

// -----

// expected-error@below {{'llvm.func' op functions cannot have 'common' linkage}}
llvm.func common @f()

// -----

// expected-error@below {{custom op 'llvm.func' failed to construct function type: expected LLVM type for function argume}}
llvm.func @f(index)

// -----

// expected-error@below {{custom op 'llvm.func' failed to construct function type: expected LLVM type for function argume}}
llvm.func @f(!llvm.array<2 x index>)

// -----

// expected-note@below {{when returning from function}}
llvm.func @f() -> i32 {
  // expected-error@below {{'llvm.return' op expected 1 operand}}
  llvm.return
}

// -----

// expected-error@below {{custom op 'llvm.func' attribute 'linkage' occurs more than once in the attribute list}}
llvm.func @f() attributes {linkage = #llvm.linkage<weak>}

// -----

// expected-error@below {{custom op 'llvm.func' attribute 'sym_name' occurs more than once in the attribute list}}
llvm.func @f() attributes {sym_name = "g"}

// -----

llvm.func @f(...)
llvm.func @g() {
  // expected-error@below {{'llvm.call' op missing var_callee_type attribute for vararg call}}
  llvm.call @f() : () -> ()
  llvm.return
}

// -----

llvm.func @f(i32)
llvm.func @g(%x: f32) {
  // expected-error@below {{'llvm.call' op operand type mismatch for operand 0: 'f32' != 'i32'}}
  llvm.call @f(%x) : (f32) -> ()
  llvm.return
}

// -----

llvm.func @f()
llvm.func @g() {
  // expected-error@below {{'llvm.call' op calling function with void result must not produce values}}
  %0 = llvm.call @f() : () -> i32
  llvm.return
}

// -----

llvm.func @f() -> i8
llvm.func @g() {
  // expected-error@below {{'llvm.call' op result type mismatch: 'i32' != 'i8'}}
  %0 = llvm.call @f() : () -> i32
  llvm.return
}

// -----

llvm.func extern_weak @f()
llvm.func @g() {
  // expected-error@below {{'llvm.dso_local_equivalent' op target function with 'extern_weak' linkage not allowed}}
  %0 = llvm.dso_local_equivalent @f : !llvm.ptr
  llvm.return
}

// -----

// expected-error@below {{custom op 'llvm.mlir.global' type can only be omitted for string globals}}
llvm.mlir.global @g(1)

// -----

// expected-error@below {{'llvm.mlir.global' op expects type to be a valid element type for an LLVM global}}
llvm.mlir.global @g() : index

// -----

// expected-error@below {{'llvm.mlir.global' op this target extension type cannot be used in a global}}
llvm.mlir.global @g() : !llvm.target<"t">

// -----

// expected-error@below {{'llvm.mlir.global' op global with target extension type can only be initialized with zero-initi}}
llvm.mlir.global @g(0) : !llvm.target<"spirv.Event">

// -----

// expected-error@below {{'llvm.mlir.global' op initializer region cannot return void}}
llvm.mlir.global @g() : i32 {
  llvm.return
}

// -----

// expected-error@below {{'llvm.mlir.global' op initializer region type 'i8' does not match global type 'i32'}}
llvm.mlir.global @g() : i32 {
  %0 = llvm.mlir.zero : i8
  llvm.return %0 : i8
}

// -----

// expected-error@below {{'llvm.mlir.global' op cannot have both initializer value and region}}
llvm.mlir.global @g(1) : i8 {
  %0 = llvm.mlir.zero : i8
  llvm.return %0 : i8
}

// -----

// expected-error@below {{'llvm.mlir.global' op expected zero value for 'common' linkage}}
llvm.mlir.global common @g(dense<[0, 1]> : vector<2xi32>) : vector<2xi32>

// -----

// expected-error@below {{alignment attribute is not a power of 2}}
llvm.mlir.global @g() {alignment = 0} : i32

// -----

llvm.comdat @c {
  // expected-error@below {{only comdat selector symbols can appear in a comdat region}}
  llvm.func @f()
}

// -----

llvm.comdat @c {
  // expected-note@below {{see existing symbol definition here}}
  llvm.comdat_selector @a any
  // expected-error@below {{redefinition of symbol named 'a'}}
  llvm.comdat_selector @a any
}

// -----

// expected-error@below {{'llvm.module_flags' op expected a module flag attribute}}
llvm.module_flags [1]

// -----

llvm.func @r() -> !llvm.ptr
// expected-error@below {{'llvm.mlir.ifunc' op resolver must be a definition}}
llvm.mlir.ifunc @i : !llvm.func<void ()>, !llvm.ptr @r

// -----

llvm.func @r() {
  llvm.return
}
// expected-error@below {{'llvm.mlir.ifunc' op resolver must return a pointer}}
llvm.mlir.ifunc @i : !llvm.func<void ()>, !llvm.ptr @r

// -----

llvm.func @r(%p: !llvm.ptr) -> !llvm.ptr {
  llvm.return %p : !llvm.ptr
}
// expected-error@below {{'llvm.mlir.ifunc' op resolver has incorrect type}}
llvm.mlir.ifunc @i : !llvm.func<void ()>, i32 @r

// -----

// expected-error@below {{'llvm.mlir.ifunc' op 'common' linkage not supported in ifuncs, available options: private, inte}}
llvm.mlir.ifunc common @i : !llvm.func<void ()>, !llvm.ptr @r

// -----

// expected-error@below {{'builtin.module' op expected 'llvm.data_layout' to be a string attributes}}
module attributes {llvm.data_layout = 1} {}

// -----

// expected-error@below {{'builtin.module' op invalid data layout descriptor: empty specification is not allowed}}
module attributes {llvm.data_layout = "e--p"} {}

// -----

// expected-error@below {{unexpected type, expected keyword}}
llvm.func @prefixed(!llvm.i32)
