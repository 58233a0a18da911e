// Every attribute of the llvm dialect that has a binary form.
#f = #llvm.di_file<"a" in "b">
#cu = #llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = DW_LANG_C_plus_plus_14, file = #f, producer="p", isOptimized = true, emissionKind = LineTablesOnly, nameTableKind = Apple>
#i = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "int">
#e = #llvm.di_expression<[DW_OP_deref, DW_OP_LLVM_fragment(3,4), DW_OP_plus_uconst(3), DW_OP_push_object_address]>
#self = #llvm.di_composite_type<recId = distinct[1]<>, isRecSelf = true>
#d = #llvm.di_derived_type<tag = DW_TAG_member, name="m", baseType=#self, sizeInBits=1, alignInBits=2, offsetInBits=3, dwarfAddressSpace=0, extraData=#i>
#c = #llvm.di_composite_type<recId = distinct[1]<>, tag = DW_TAG_class_type, name="c", file=#f, line=3, scope=#f, baseType=#i, flags="Public|Vector", sizeInBits=4, alignInBits=5, dataLocation=#e, rank=#e, elements=#d, #llvm.di_subrange<count=4, stride=#e>>
#ns = #llvm.di_namespace<name="n", scope=#f, exportSymbols=true>
#ie = #llvm.di_imported_entity<tag=DW_TAG_imported_module, scope=#f, entity=#ns, file=#f, line=2, name="x", elements=#i>
#sp = #llvm.di_subprogram<id=distinct[2]<>, compileUnit=#cu, scope=#ns, name="a", linkageName="b", file=#f, line=1, scopeLine=2, subprogramFlags="Definition|Optimized", type=#llvm.di_subroutine_type<callingConvention=DW_CC_normal, types=#llvm.di_null_type,#c>, retainedNodes=#ie>
#lb = #llvm.di_lexical_block<scope=#sp, file=#f, line=1, column=2>
#lf = #llvm.di_lexical_block_file<scope=#lb, file=#f, discriminator=7>
#g = #llvm.di_global_variable<scope=#cu, name="g", linkageName="h", file=#f, line=2, type=#i, isLocalToUnit=true, isDefined=true, alignInBits=8>
#ag = #llvm.access_group<id=distinct[3]<>>
module attributes {x.a = [#llvm.di_local_variable<scope=#lf, name="v", file=#f, line=1, arg=2, alignInBits=3, type=#i, flags=Artificial>, #llvm.di_label<scope=#lb, name="l", file=#f, line=9>, #llvm.di_global_variable_expression<var=#g, expr=<>>, #llvm.loop_annotation<disableNonforced=false, unroll=<count=3:i32>, mustProgress=true, startLoc=loc(fused<#sp>["a":1:1]), parallelAccesses=#ag>, #ag]} {}
