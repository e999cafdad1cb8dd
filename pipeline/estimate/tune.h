#ifndef T
#define T(name, value) (value)
#endif
