/* Lets a C++ compiler take a SysY program. Arrays are untyped, since programs pass them with any number of dimensions. */
extern "C" {
int getint(), getch(), getarray(void *values), getfarray(void *values);
float getfloat();
void putint(int value), putch(int character), putfloat(float value);
void putarray(int count, const void *values), putfarray(int count, const void *values);
void putf(const char *format, ...);
void _sysy_starttime(int line), _sysy_stoptime(int line);
}
#define starttime() _sysy_starttime(__LINE__)
#define stoptime() _sysy_stoptime(__LINE__)
