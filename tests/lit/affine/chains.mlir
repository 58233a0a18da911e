// Composing these would double the map thirty times. It stops while the output is small and can be read again.
// RUN: pyasyncopt %s -canonicalize | pyasyncopt | FileCheck %s

// CHECK-LABEL: @doubling
// CHECK: affine.apply
// CHECK: affine.apply
#step = affine_map<(i) -> (i floordiv 3 + i mod 7)>
func.func @doubling(%0: index) -> index {
  %1 = affine.apply #step(%0)
  %2 = affine.apply #step(%1)
  %3 = affine.apply #step(%2)
  %4 = affine.apply #step(%3)
  %5 = affine.apply #step(%4)
  %6 = affine.apply #step(%5)
  %7 = affine.apply #step(%6)
  %8 = affine.apply #step(%7)
  %9 = affine.apply #step(%8)
  %10 = affine.apply #step(%9)
  %11 = affine.apply #step(%10)
  %12 = affine.apply #step(%11)
  %13 = affine.apply #step(%12)
  %14 = affine.apply #step(%13)
  %15 = affine.apply #step(%14)
  %16 = affine.apply #step(%15)
  %17 = affine.apply #step(%16)
  %18 = affine.apply #step(%17)
  %19 = affine.apply #step(%18)
  %20 = affine.apply #step(%19)
  %21 = affine.apply #step(%20)
  %22 = affine.apply #step(%21)
  %23 = affine.apply #step(%22)
  %24 = affine.apply #step(%23)
  %25 = affine.apply #step(%24)
  %26 = affine.apply #step(%25)
  %27 = affine.apply #step(%26)
  %28 = affine.apply #step(%27)
  %29 = affine.apply #step(%28)
  %30 = affine.apply #step(%29)
  return %30 : index
}
