// shadercost: ignore a/b, c/d because
uniform Block { vec4 tint[2]; } block; /* never: a/b */
float unused(float x) { return x; }
#define CALL \
    other()
void main() { } // expect: a/b
