/* Counts the calls of a few functions, and prints the counts at the end. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define NEXT(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

static int locks, prints, lists, copies, writes;

int pthread_mutex_lock(pthread_mutex_t *mutex) {
  locks++;
  return NEXT(pthread_mutex_lock)(mutex);
}

int vprintf(const char *format, va_list rest) {
  lists++;
  return NEXT(vprintf)(format, rest);
}

int printf(const char *format, ...) {
  va_list rest;
  va_start(rest, format);
  prints++;
  int result = NEXT(vprintf)(format, rest);
  va_end(rest);
  return result;
}

char *strdup(const char *text) {
  copies++;
  return NEXT(strdup)(text);
}

ssize_t write(int file, const void *from, size_t size) {
  writes++;
  return NEXT(write)(file, from, size);
}

__attribute__((destructor)) static void tell(void) {
  fprintf(stdout, "%d %d %d %d %d\n", locks, prints, lists, copies, writes);
}
