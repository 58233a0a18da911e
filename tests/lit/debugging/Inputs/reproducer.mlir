module {
  func.func @first() {
    return
  }
  func.func @square(%arg0: i8) -> (i8, i8) {
    %0 = arith.muli %arg0, %arg0 : i8
    %1 = arith.muli %arg0, %arg0 : i8
    return %0, %1 : i8, i8
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(func.func(cse,canonicalize{  max-iterations=10 max-num-rewrites=-1 region-simplify=normal test-convergence=false top-down=false}),inline{default-pipeline=canonicalize inlining-threshold=4294967295 max-iterations=4 })",
      disable_threading: false,
      verify_each: true
    }
  }
#-}
