/* Stands in for LLVM's GPU runtime. It does no work, but follows what is ordered before what.

   A 32-bit memset is a piece of work. It prints its value and, as a mask, the earlier pieces that it must follow.
   `checkpoint` prints what the host has waited for and how many handles are alive, and starts afresh. */
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum kind { DESTROYED, STREAM, EVENT };
typedef struct { enum kind kind; uint64_t covered; } handle;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static uint64_t awaited;
static int pieces, alive;

static handle *checked(handle *given, enum kind kind) {
  if (given->kind != kind) {
    printf("misuse: wanted a handle of kind %d, got one of kind %d\n", kind, given->kind);
    exit(1);
  }
  return given;
}

static void count(int change) {
  pthread_mutex_lock(&lock);
  alive += change;
  pthread_mutex_unlock(&lock);
}

static handle *create(enum kind kind) {
  handle *made = calloc(1, sizeof(handle)); /* never freed, so that a later use is seen */
  made->kind = kind;
  count(1);
  return made;
}

static void destroy(handle *given, enum kind kind) {
  checked(given, kind)->kind = DESTROYED;
  count(-1);
}

handle *mgpuStreamCreate(void) { return create(STREAM); }
handle *mgpuEventCreate(void) { return create(EVENT); }
void mgpuStreamDestroy(handle *stream) { destroy(stream, STREAM); }
void mgpuEventDestroy(handle *event) { destroy(event, EVENT); }
void mgpuStreamSynchronize(handle *stream) { awaited |= checked(stream, STREAM)->covered; }
void mgpuEventSynchronize(handle *event) { awaited |= checked(event, EVENT)->covered; }

void mgpuEventRecord(handle *event, handle *stream) {
  checked(event, EVENT)->covered = checked(stream, STREAM)->covered;
}

void mgpuStreamWaitEvent(handle *stream, handle *event) {
  checked(stream, STREAM)->covered |= checked(event, EVENT)->covered;
}

void mgpuMemset32(void *memory, int32_t value, int64_t size, handle *stream) {
  checked(stream, STREAM)->covered |= awaited;
  printf("%" PRId32 " after %" PRIu64 "\n", value, stream->covered);
  stream->covered |= UINT64_C(1) << pieces++;
}

void checkpoint(void) {
  printf("awaited %" PRIu64 ", alive %d\n", awaited, alive);
  awaited = pieces = alive = 0;
}
