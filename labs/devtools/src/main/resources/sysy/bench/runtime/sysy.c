/* The SysY runtime for native runs. Its symbols and formats are those of the contest's library. */
#include <stdarg.h>
#include <stdio.h>
#include <time.h>

/* Past the end of the input, a number reads as 0 and a character as -1. */

int getint(void) {
  int value;
  return scanf("%d", &value) == 1 ? value : 0;
}

float getfloat(void) {
  float value;
  return scanf("%a", &value) == 1 ? value : 0;
}

int getch(void) { return getchar(); }

int getarray(int *values) {
  int count = getint();
  for (int *next = values; next < values + count; next++) *next = getint();
  return count;
}

int getfarray(float *values) {
  int count = getint();
  for (float *next = values; next < values + count; next++) *next = getfloat();
  return count;
}

void putint(int value) { printf("%d", value); }

void putfloat(float value) { printf("%a", value); }

void putch(int character) { putchar(character); }

void putarray(int count, const int *values) {
  printf("%d:", count);
  while (count-- > 0) printf(" %d", *values++);
  putchar('\n');
}

void putfarray(int count, const float *values) {
  printf("%d:", count);
  while (count-- > 0) printf(" %a", *values++);
  putchar('\n');
}

void putf(const char *format, ...) {
  va_list rest;
  va_start(rest, format);
  vprintf(format, rest);
  va_end(rest);
}

/* Timers are reported on standard error at exit. Those beyond the table still count towards the total. */

enum { MAX_TIMERS = 1023 };

static struct timer {
  int first_line, last_line;
  long micros;
} timers[MAX_TIMERS], running;
static int timer_count;
static long total_micros;

static long now(void) {
  struct timespec clock;
  clock_gettime(CLOCK_MONOTONIC, &clock);
  return clock.tv_sec * 1000000 + clock.tv_nsec / 1000;
}

void _sysy_starttime(int line) { running = (struct timer){line, 0, now()}; }

void _sysy_stoptime(int line) {
  long elapsed = now() - running.micros;
  total_micros += elapsed;
  if (timer_count < MAX_TIMERS) timers[timer_count++] = (struct timer){running.first_line, line, elapsed};
}

static void print_duration(long micros) {
  long seconds = micros / 1000000;
  fprintf(stderr, "%ldH-%ldM-%ldS-%ldus\n", seconds / 3600, seconds / 60 % 60, seconds % 60, micros % 1000000);
}

__attribute__((destructor)) static void print_timers(void) {
  for (struct timer *timer = timers; timer < timers + timer_count; timer++) {
    fprintf(stderr, "Timer@%04d-%04d: ", timer->first_line, timer->last_line);
    print_duration(timer->micros);
  }
  fputs("TOTAL: ", stderr);
  print_duration(total_micros);
}
