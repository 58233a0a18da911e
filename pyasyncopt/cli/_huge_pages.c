/* Importing this module has Python take the memory for its objects in huge pages, once it has used a few megabytes.
 *
 * Large IR is a million small objects. In pages of 4 KB, the faults and the misses in the address cache take an eighth
 * of a run. Linux by default gives huge pages only to memory that asks for them, which Python code cannot do for its heap.
 */

#include <Python.h>
#include <stdint.h>
#include <sys/mman.h>

enum { ARENA = 1 << 20, HUGE_PAGE = 2 << 20, STRETCH = 16 << 20, ARENAS_OF_A_SMALL_RUN = 8 };

static PyObjectArenaAllocator usual;
static char *next, *end; /* what is left of the current stretch */
static int small_arenas;

static int map_stretch(void) {
  char *mapped = mmap(NULL, STRETCH + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED)
    return 0;
  next = mapped + (-(uintptr_t)mapped & (HUGE_PAGE - 1));
  end = next + STRETCH;
  madvise(next, STRETCH, MADV_HUGEPAGE); /* a refusal leaves small pages */
  return 1;
}

/* Python frees an arena by unmapping it, which suits these too. */
static void *allocate(void *context, size_t size) {
  if (size == ARENA && small_arenas < ARENAS_OF_A_SMALL_RUN) {
    small_arenas++;
  } else if (size == ARENA && (next < end || map_stretch())) {
    next += ARENA;
    return next - ARENA;
  }
  return usual.alloc(context, size);
}

static struct PyModuleDef definition = {PyModuleDef_HEAD_INIT, "_huge_pages", NULL, -1};

PyMODINIT_FUNC PyInit__huge_pages(void) {
  PyObject_GetArenaAllocator(&usual);
  PyObjectArenaAllocator huge = {usual.ctx, allocate, usual.free};
  PyObject_SetArenaAllocator(&huge);
  return PyModule_Create(&definition);
}
