// RUN: pyasyncopt %s -split-input-file | pyasyncopt -split-input-file | FileCheck %s
// RUN: pyasyncopt %s -split-input-file -mlir-print-op-generic | pyasyncopt -split-input-file | FileCheck %s

// Debug information.
#file = #llvm.di_file<"a.c" in "/src">
#int = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "int", sizeInBits = 32, encoding = DW_ATE_signed>
#null = #llvm.di_null_type
#unit = #llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = DW_LANG_C, file = #file, producer = "cc", isOptimized = true, emissionKind = Full, nameTableKind = None>
#ptr = #llvm.di_derived_type<tag = DW_TAG_pointer_type, baseType = #int, sizeInBits = 64, dwarfAddressSpace = 0, extraData = #int>
#self = #llvm.di_composite_type<recId = distinct[1]<>, isRecSelf = true>
#list = #llvm.di_composite_type<recId = distinct[1]<>, tag = DW_TAG_structure_type, name = "list", file = #file, line = 2, flags = "TypePassByValue|NonTrivial|Public", elements = #self, #ptr, #llvm.di_subrange<count = 4 : i64>, #llvm.di_generic_subrange<count = #llvm.di_expression<[DW_OP_push_object_address, DW_OP_plus_uconst(16)]>, lowerBound = 1, stride = 2>>
#array = #llvm.di_composite_type<tag = DW_TAG_array_type, baseType = #int, flags = Vector, dataLocation = <[DW_OP_deref]>, rank = #llvm.di_expression<>>
#text = #llvm.di_string_type<tag = DW_TAG_string_type, name = "s", sizeInBits = 8, stringLengthExp = <[DW_OP_lit0]>>
#signature = #llvm.di_subroutine_type<callingConvention = DW_CC_normal, types = #null, #list, #array, #text>
#space = #llvm.di_namespace<name = "n", exportSymbols = false>
#module = #llvm.di_module<file = #file, name = "m", isDecl = true>
#import = #llvm.di_imported_entity<tag = DW_TAG_imported_module, scope = #file, entity = #module>
#program = #llvm.di_subprogram<id = distinct[2]<>, compileUnit = #unit, scope = #space, name = "f", file = #file, subprogramFlags = "Definition|Optimized", type = #signature, retainedNodes = #import, #llvm.di_annotation<name = "a", value = "b">>
#block = #llvm.di_lexical_block<scope = #program, line = 3, column = 1>
#part = #llvm.di_lexical_block_file<scope = #block, discriminator = 0>
#x = #llvm.di_local_variable<scope = #part, name = "x", arg = 1, type = #int, flags = Private>
#y = #llvm.di_local_variable<scope = #program, flags = "Protected|Artificial|SingleInheritance">
#z = #llvm.di_local_variable<scope = #program, flags = Public>
#label = #llvm.di_label<scope = #program, name = "again">
#global = #llvm.di_global_variable<scope = #llvm.di_common_block<scope = #file, name = "c">, name = "g", file = #file, line = 1, type = #int, isDefined = true>
llvm.mlir.global @g() {dbg_exprs = [#llvm.di_global_variable_expression<var = #global, expr = <>>]} : i32
llvm.func @f(%p: !llvm.ptr, %v: i32) {
  llvm.intr.dbg.declare #x = %p : !llvm.ptr
  llvm.intr.dbg.value #y #llvm.di_expression<[DW_OP_LLVM_convert(16, DW_ATE_signed), DW_OP_LLVM_fragment(0, 8)]> = %v : i32
  llvm.intr.dbg.value #z = %v : i32
  llvm.intr.dbg.label #label
  llvm.return
} loc(fused<#program>["a.c":1:1])
// CHECK:      #di_basic_type = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "int", sizeInBits = 32, encoding = DW_ATE_signed>
// CHECK-NEXT: #di_composite_type = #llvm.di_composite_type<recId = distinct[0]<>, isRecSelf = true>
// CHECK-NEXT: #di_file = #llvm.di_file<"a.c" in "/src">
// CHECK-NEXT: #di_namespace = #llvm.di_namespace<name = "n", exportSymbols = false>
// CHECK-NEXT: #di_null_type = #llvm.di_null_type
// CHECK-NEXT: #di_string_type = #llvm.di_string_type<tag = DW_TAG_string_type, name = "s", sizeInBits = 8, stringLengthExp = <[DW_OP_lit0]>>
// CHECK-NEXT: #di_common_block = #llvm.di_common_block<scope = #di_file, name = "c">
// CHECK-NEXT: #di_compile_unit = #llvm.di_compile_unit<id = distinct[1]<>, sourceLanguage = DW_LANG_C, file = #di_file, producer = "cc", isOptimized = true, emissionKind = Full, nameTableKind = None>
// CHECK-NEXT: #di_composite_type1 = #llvm.di_composite_type<tag = DW_TAG_array_type, baseType = #di_basic_type, flags = Vector, dataLocation = <[DW_OP_deref]>, rank = <>>
// CHECK-NEXT: #di_derived_type = #llvm.di_derived_type<tag = DW_TAG_pointer_type, baseType = #di_basic_type, sizeInBits = 64, dwarfAddressSpace = 0, extraData = #di_basic_type>
// CHECK-NEXT: #di_module = #llvm.di_module<file = #di_file, name = "m", isDecl = true>
// CHECK-NEXT: #di_composite_type2 = #llvm.di_composite_type<recId = distinct[0]<>, tag = DW_TAG_structure_type, name = "list", file = #di_file, line = 2, flags = "Public|TypePassByValue|NonTrivial", elements = #di_composite_type, #di_derived_type, #llvm.di_subrange<count = 4 : i64>, #llvm.di_generic_subrange<count = #llvm.di_expression<[DW_OP_push_object_address, DW_OP_plus_uconst(16)]>, lowerBound = 1 : i64, stride = 2 : i64>>
// CHECK-NEXT: #di_global_variable = #llvm.di_global_variable<scope = #di_common_block, name = "g", file = #di_file, line = 1, type = #di_basic_type, isDefined = true>
// CHECK-NEXT: #di_imported_entity = #llvm.di_imported_entity<tag = DW_TAG_imported_module, scope = #di_file, entity = #di_module>
// CHECK-NEXT: #di_global_variable_expression = #llvm.di_global_variable_expression<var = #di_global_variable, expr = <>>
// CHECK-NEXT: #di_subroutine_type = #llvm.di_subroutine_type<callingConvention = DW_CC_normal, types = #di_null_type, #di_composite_type2, #di_composite_type1, #di_string_type>
// CHECK-NEXT: #di_subprogram = #llvm.di_subprogram<id = distinct[2]<>, compileUnit = #di_compile_unit, scope = #di_namespace, name = "f", file = #di_file, subprogramFlags = "Definition|Optimized", type = #di_subroutine_type, retainedNodes = #di_imported_entity, #llvm.di_annotation<name = "a", value = "b">>
// CHECK-NEXT: #di_label = #llvm.di_label<scope = #di_subprogram, name = "again">
// CHECK-NEXT: #di_lexical_block = #llvm.di_lexical_block<scope = #di_subprogram, line = 3, column = 1>
// CHECK-NEXT: #di_local_variable = #llvm.di_local_variable<scope = #di_subprogram, flags = "Protected|Artificial|SingleInheritance|MultipleInheritance|VirtualInheritance">
// CHECK-NEXT: #di_local_variable1 = #llvm.di_local_variable<scope = #di_subprogram, flags = Public>
// CHECK-NEXT: #di_lexical_block_file = #llvm.di_lexical_block_file<scope = #di_lexical_block, discriminator = 0>
// CHECK-NEXT: #di_local_variable2 = #llvm.di_local_variable<scope = #di_lexical_block_file, name = "x", arg = 1, type = #di_basic_type, flags = Private>
// CHECK:      llvm.mlir.global external @g() {addr_space = 0 : i32, dbg_exprs = [#di_global_variable_expression]} : i32
// CHECK-NEXT: llvm.func @f(%arg0: !llvm.ptr, %arg1: i32) {
// CHECK-NEXT: llvm.intr.dbg.declare #di_local_variable2 = %arg0 : !llvm.ptr
// CHECK-NEXT: llvm.intr.dbg.value #di_local_variable #llvm.di_expression<[DW_OP_LLVM_convert(16, DW_ATE_signed), DW_OP_LLVM_fragment(0, 8)]> = %arg1 : i32
// CHECK-NEXT: llvm.intr.dbg.value #di_local_variable1 = %arg1 : i32
// CHECK-NEXT: llvm.intr.dbg.label #di_label
// CHECK-NEXT: llvm.return
// CHECK-NEXT: }

// -----

// Aliasing and loops.
#group = #llvm.access_group<id = distinct[0]<>>
#domain = #llvm.alias_scope_domain<id = distinct[1]<>, description = "d">
#scope = #llvm.alias_scope<id = distinct[2]<>, domain = #domain>
#named = #llvm.alias_scope<id = "s", domain = <id = "d">, description = "named">
#root = #llvm.tbaa_root<id = "C">
#char = #llvm.tbaa_type_desc<id = "char", members = {<#root, 0>, <#llvm.tbaa_root, 4>}>
#tag = #llvm.tbaa_tag<access_type = #char, base_type = #char, offset = 0, constant = true>
#next = #llvm.loop_annotation<disableNonforced = true>
#loop = #llvm.loop_annotation<vectorize = <disable = false, width = 16 : i32, followupAll = #next, followupEpilogue = <mustProgress = true>>, interleave = <count = 2 : i32>, unroll = <full = true>, unrollAndJam = <count = 8 : i32>, licm = <disable = true>, distribute = <disable = true>, pipeline = <initiationinterval = 1 : i32>, peeled = <count = 1 : i32>, unswitch = <partialDisable = true>, startLoc = loc(fused<"m">["a.c":1:1]), parallelAccesses = #group, #group>
llvm.func @f(%p: !llvm.ptr, %c: i1) {
  llvm.intr.experimental.noalias.scope.decl #scope
  %0 = llvm.load %p {access_groups = [#group], alias_scopes = [#scope], noalias_scopes = [#named], tbaa = [#tag], llvm.mmra = #llvm.mmra_tag<"a":"b">} : !llvm.ptr -> i32
  llvm.br ^a {loop_annotation = #loop}
^a:
  llvm.cond_br %c weights([1, 9]), ^a, ^b {loop_annotation = #next}
^b:
  llvm.return
}
// CHECK:      #access_group = #llvm.access_group<id = distinct[0]<>>
// CHECK-NEXT: #alias_scope_domain = #llvm.alias_scope_domain<id = distinct[1]<>, description = "d">
// CHECK-NEXT: #alias_scope_domain1 = #llvm.alias_scope_domain<id = "d">
// CHECK-NEXT: #loc = loc("a.c":1:1)
// CHECK-NEXT: #loop_annotation = #llvm.loop_annotation<mustProgress = true>
// CHECK-NEXT: #loop_annotation1 = #llvm.loop_annotation<disableNonforced = true>
// CHECK-NEXT: #loop_distribute = #llvm.loop_distribute<disable = true>
// CHECK-NEXT: #loop_interleave = #llvm.loop_interleave<count = 2 : i32>
// CHECK-NEXT: #loop_licm = #llvm.loop_licm<disable = true>
// CHECK-NEXT: #loop_peeled = #llvm.loop_peeled<count = 1 : i32>
// CHECK-NEXT: #loop_pipeline = #llvm.loop_pipeline<initiationinterval = 1 : i32>
// CHECK-NEXT: #loop_unroll = #llvm.loop_unroll<full = true>
// CHECK-NEXT: #loop_unroll_and_jam = #llvm.loop_unroll_and_jam<count = 8 : i32>
// CHECK-NEXT: #loop_unswitch = #llvm.loop_unswitch<partialDisable = true>
// CHECK-NEXT: #mmra_tag = #llvm.mmra_tag<"a":"b">
// CHECK-NEXT: #tbaa_root = #llvm.tbaa_root<id = "C">
// CHECK-NEXT: #tbaa_root1 = #llvm.tbaa_root
// CHECK-NEXT: #alias_scope = #llvm.alias_scope<id = distinct[2]<>, domain = #alias_scope_domain>
// CHECK-NEXT: #alias_scope1 = #llvm.alias_scope<id = "s", domain = #alias_scope_domain1, description = "named">
// CHECK-NEXT: #loc1 = loc(fused<"m">[#loc])
// CHECK-NEXT: #loop_vectorize = #llvm.loop_vectorize<disable = false, width = 16 : i32, followupEpilogue = #loop_annotation, followupAll = #loop_annotation1>
// CHECK-NEXT: #loop_annotation2 = #llvm.loop_annotation<vectorize = #loop_vectorize, interleave = #loop_interleave, unroll = #loop_unroll, unrollAndJam = #loop_unroll_and_jam, licm = #loop_licm, distribute = #loop_distribute, pipeline = #loop_pipeline, peeled = #loop_peeled, unswitch = #loop_unswitch, startLoc = #loc1, parallelAccesses = #access_group, #access_group>
// CHECK-NEXT: #tbaa_type_desc = #llvm.tbaa_type_desc<id = "char", members = {<#tbaa_root, 0>, <#tbaa_root1, 4>}>
// CHECK-NEXT: #tbaa_tag = #llvm.tbaa_tag<base_type = #tbaa_type_desc, access_type = #tbaa_type_desc, offset = 0, constant = true>
// CHECK:      llvm.func @f(%arg0: !llvm.ptr, %arg1: i1) {
// CHECK-NEXT: llvm.intr.experimental.noalias.scope.decl #alias_scope
// CHECK-NEXT: %0 = llvm.load %arg0 {access_groups = [#access_group], alias_scopes = [#alias_scope], llvm.mmra = #mmra_tag, noalias_scopes = [#alias_scope1], tbaa = [#tbaa_tag]} : !llvm.ptr -> i32
// CHECK-NEXT: llvm.br ^bb1 {loop_annotation = #loop_annotation2}
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: llvm.cond_br %arg1 weights([1, 9]), ^bb1, ^bb2 {loop_annotation = #loop_annotation1}
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: llvm.return
// CHECK-NEXT: }

// -----

// Of modules and functions.
module attributes {llvm.data_layout = "e-m:e-i64:64-n8:16", llvm.target = #llvm.target<triple = "x86_64", chip = "skylake", features = <["+avx"]>>, llvm.dependent_libraries = #llvm.dependent_libraries<"m", "c">} {
  llvm.module_flags [#llvm.mlir.module_flag<max, "PIC Level", 2 : i32>, #llvm.mlir.module_flag<append, "CG Profile", [#llvm.cgprofile_entry<from = @f, count = 2>]>, #llvm.mlir.module_flag<error, "ProfileSummary", #llvm.profile_summary<format = InstrProf, total_count = 1, max_count = 2, max_internal_count = 3, max_function_count = 4, num_counts = 5, num_functions = 6, is_partial_profile = 0, partial_profile_ratio = 0.5 : f64, detailed_summary = <cut_off = 1, min_count = 2, num_counts = 3>, <cut_off = 4, min_count = 5, num_counts = 6>>>]
  llvm.linker_options ["-lm"]
  llvm.func @f(i8 {llvm.range = #llvm.constant_range<i8, 0, 200>}, !llvm.ptr {llvm.workgroup_attribution = #llvm.mlir.workgroup_attribution<512 : i64, i16>}) attributes {memory_effects = #llvm.memory_effects<other = none, argMem = read, inaccessibleMem = write, errnoMem = readwrite, targetMem0 = none, targetMem1 = none>, target_features = #llvm.target_features<[]>, uwtable_kind = #llvm.uwtableKind<sync>, vec_type_hint = #llvm.vec_type_hint<hint = vector<4xi32>, is_signed = true>, passthrough = ["a", ["b", "c"]], space = #llvm.address_space<3>, kind = #llvm<comdat any>, local = #llvm<dso_local_equivalent @f>, flags = #llvm.overflow<nuw, nsw>}
}
// CHECK:      module attributes {llvm.data_layout = "e-m:e-i64:64-n8:16", llvm.dependent_libraries = #llvm.dependent_libraries<"m", "c">, llvm.target = #llvm.target<triple = "x86_64", chip = "skylake", features = <["+avx"]>>} {
// CHECK-NEXT: llvm.module_flags [#llvm.mlir.module_flag<max, "PIC Level", 2 : i32>, #llvm.mlir.module_flag<append, "CG Profile", [#llvm.cgprofile_entry<from = @f, count = 2>]>, #llvm.mlir.module_flag<error, "ProfileSummary", #llvm.profile_summary<format = InstrProf, total_count = 1, max_count = 2, max_internal_count = 3, max_function_count = 4, num_counts = 5, num_functions = 6, is_partial_profile = 0, partial_profile_ratio = 5.000000e-01 : f64, detailed_summary = <cut_off = 1, min_count = 2, num_counts = 3>, <cut_off = 4, min_count = 5, num_counts = 6>>>]
// CHECK-NEXT: llvm.linker_options ["-lm"]
// CHECK-NEXT: llvm.func @f(i8 {llvm.range = #llvm.constant_range<i8, 0, -56>}, !llvm.ptr {llvm.workgroup_attribution = #llvm.mlir.workgroup_attribution<512 : i64, i16>}) attributes {flags = #llvm.overflow<nsw, nuw>, kind = #llvm<comdat any>, local = #llvm<dso_local_equivalent @f>, memory_effects = #llvm.memory_effects<other = none, argMem = read, inaccessibleMem = write, errnoMem = readwrite, targetMem0 = none, targetMem1 = none>, passthrough = ["a", ["b", "c"]], space = #llvm.address_space<3>, target_features = #llvm.target_features<[]>, uwtable_kind = #llvm.uwtableKind<sync>, vec_type_hint = #llvm.vec_type_hint<hint = vector<4xi32>, is_signed = true>}
// CHECK-NEXT: }
