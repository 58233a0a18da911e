// RUN: pyasyncopt %s -gpu-async-region | FileCheck %s

// CHECK-LABEL: @through_an_idle_task(
// CHECK: %[[FILLED:.*]] = gpu.memset async
// CHECK-NEXT: async.yield %[[FILLED]]
// CHECK: async.execute [%token] (%bodyResults as %arg2:
// CHECK-NEXT: async.yield %arg2
// CHECK: async.await %token_0
// CHECK-NEXT: %0 = async.await %bodyResults_1
// CHECK-NEXT: gpu.wait [%0]
func.func @through_an_idle_task(%buffer: memref<f32>, %x: f32) {
  %fill = async.execute {
    gpu.memset %buffer, %x : memref<f32>, f32
    async.yield
  }
  %idle = async.execute [%fill] {
    async.yield
  }
  async.await %idle : !async.token
  return
}

// CHECK-LABEL: @a_token_for_each_user(
// CHECK: %[[FILLED:.*]] = gpu.memset async
// CHECK-NEXT: async.yield %[[FILLED]], %[[FILLED]]
// CHECK: async.execute [%token] (%bodyResults#0 as %arg2:
// CHECK-NEXT: gpu.wait async [%arg2]
// CHECK: async.await %bodyResults#1
func.func @a_token_for_each_user(%buffer: memref<f32>, %x: f32) {
  %fill = async.execute {
    gpu.memset %buffer, %x : memref<f32>, f32
    async.yield
  }
  %free = async.execute [%fill] {
    gpu.dealloc %buffer : memref<f32>
    async.yield
  }
  async.await %fill : !async.token
  return
}

// CHECK-LABEL: @token_escapes(
// CHECK: gpu.wait [
// CHECK-NEXT: async.yield
func.func @token_escapes(%buffer: memref<f32>, %x: f32) -> !async.token {
  %fill = async.execute {
    gpu.memset %buffer, %x : memref<f32>, f32
    async.yield
  }
  async.await %fill : !async.token
  return %fill : !async.token
}

// CHECK-LABEL: @value_after_token(
// CHECK: gpu.memset async
// CHECK-NEXT: async.yield
// CHECK: async.await %token
// CHECK: gpu.wait [
// CHECK: memref.load
func.func @value_after_token(%buffer: memref<f32>, %x: f32) -> f32 {
  %token, %value = async.execute -> !async.value<memref<f32>> {
    gpu.memset %buffer, %x : memref<f32>, f32
    async.yield %buffer : memref<f32>
  }
  async.await %token : !async.token
  %filled = async.await %value : !async.value<memref<f32>>
  %y = memref.load %filled[] : memref<f32>
  return %y : f32
}

// CHECK-LABEL: @read_before_token(
// CHECK: gpu.memset async
// CHECK-NEXT: gpu.wait [
// CHECK-NEXT: async.yield
func.func @read_before_token(%buffer: memref<f32>, %x: f32) -> f32 {
  %token, %value = async.execute -> !async.value<memref<f32>> {
    gpu.memset %buffer, %x : memref<f32>, f32
    async.yield %buffer : memref<f32>
  }
  %filled = async.await %value : !async.value<memref<f32>>
  %y = memref.load %filled[] : memref<f32>
  async.await %token : !async.token
  return %y : f32
}

// CHECK-LABEL: @task_takes_only_the_value(
// CHECK: gpu.memset async
// CHECK-NEXT: gpu.wait [
// CHECK-NEXT: async.yield
func.func @task_takes_only_the_value(%buffer: memref<f32>, %x: f32) {
  %token, %value = async.execute -> !async.value<memref<f32>> {
    gpu.memset %buffer, %x : memref<f32>, f32
    async.yield %buffer : memref<f32>
  }
  %free = async.execute (%value as %filled: !async.value<memref<f32>>) {
    memref.dealloc %filled : memref<f32>
    async.yield
  }
  async.await %token : !async.token
  return
}

// CHECK-LABEL: @token_awaited_on_one_path(
// CHECK: gpu.memset async
// CHECK-NEXT: gpu.wait [
// CHECK-NEXT: async.yield
func.func @token_awaited_on_one_path(%buffer: memref<f32>, %x: f32, %sometimes: i1) -> !async.value<f32> {
  %token, %value = async.execute -> !async.value<f32> {
    gpu.memset %buffer, %x : memref<f32>, f32
    async.yield %x : f32
  }
  cf.cond_br %sometimes, ^wait, ^leave
^wait:
  async.await %token : !async.token
  cf.br ^leave
^leave:
  return %value : !async.value<f32>
}

// CHECK-LABEL: @join_of_many_tasks(
// CHECK: async.execute [{{.*}}] (
// CHECK-SAME: as %[[A:arg[0-9]+]]:
// CHECK-SAME: as %[[B:arg[0-9]+]]:
// CHECK-SAME: as %[[C:arg[0-9]+]]:
// CHECK: gpu.wait async [%[[C]], %[[B]], %[[A]]]
func.func @join_of_many_tasks(%buffer: memref<f32>, %x: f32, %ready: !gpu.async.token) {
  %a = async.execute {
    gpu.wait [%ready]
    async.yield
  }
  %b = async.execute {
    gpu.wait [%ready]
    async.yield
  }
  %c = async.execute {
    gpu.wait [%ready]
    async.yield
  }
  %join = async.execute [%a, %b, %c] {
    gpu.memset %buffer, %x : memref<f32>, f32
    async.yield
  }
  return
}

// The order of the uses decides who gets the copy of a shared token.
// CHECK-LABEL: @copy_of_a_shared_token(
// CHECK: %{{.*}}, %[[FIRST:[a-zA-Z_0-9]+]]:3 = async.execute ->
// CHECK: %{{.*}}, %[[SECOND:[a-zA-Z_0-9]+]]:2 = async.execute ->
// CHECK: async.execute [{{.*}}] (%[[FIRST]]#1 as {{.*}}, %[[SECOND]]#1 as
// CHECK: async.await %[[SECOND]]#0
func.func @copy_of_a_shared_token(%ready: !gpu.async.token) {
  %first = async.execute {
    gpu.wait [%ready]
    async.yield
  }
  %second = async.execute {
    async.await %first : !async.token
    async.yield
  }
  %both = async.execute [%second, %first] {
    %inner = async.execute [%first] {
      async.yield
    }
    async.yield
  }
  async.await %second : !async.token
  return
}
