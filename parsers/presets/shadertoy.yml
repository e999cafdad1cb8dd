# A Shadertoy image or buffer pass: mainImage() and the site's inputs, in ESSL 3.00 at highp.
# A channel is a sampler2D unless a define such as CHANNEL0 names another type.
extensions: [.frag, .glsl, .fs, .fsh, .shadertoy]
# mainImage is a function, a macro, or named by a macro that is then used.
sign:
  find: '(?sx) (?<!\\\n) ^ (?![ \t]*\#) [^\n]*? \bmainImage\s*\(
    | \#[ \t]*define[ \t]+ mainImage\b
    | \#[ \t]*define[ \t]+ (\w++) (?:\\\n|[^\n])*? \bmainImage\b .*? \b\1\b'
  unless: '#[ \t]*version\b|\bvoid\s+main\s*\('
reads_includes: true
advice: "this is a Shadertoy shader; set `preset: shadertoy`, or pass --preset shadertoy"
is_automatic: true

settings: {stage: fragment, default_version: 300 es}
whole: '(?sx) (?<!\\\n) ^ (?![ \t]*\#) [^\n]*? \bmainImage\b
    | \#[ \t]*define[ \t]+ mainImage\b
    | \#[ \t]*define[ \t]+ (\w++) (?:\\\n|[^\n])*? \bmainImage\b .*? \b\1\b'
headers:
  all: |
    precision highp float;
    precision highp int;
    precision mediump sampler3D;
    #ifndef HW_PERFORMANCE
    #define HW_PERFORMANCE 0
    #endif
    uniform vec3 iResolution;
    uniform float iTime;
    uniform float iTimeDelta;
    uniform float iFrameRate;
    uniform int iFrame;
    uniform float iChannelTime[4];
    uniform vec3 iChannelResolution[4];
    uniform vec4 iMouse;
    uniform vec4 iDate;
    uniform float iSampleRate;
    #ifndef CHANNEL0
    #define CHANNEL0 sampler2D
    #endif
    #ifndef CHANNEL1
    #define CHANNEL1 sampler2D
    #endif
    #ifndef CHANNEL2
    #define CHANNEL2 sampler2D
    #endif
    #ifndef CHANNEL3
    #define CHANNEL3 sampler2D
    #endif
    uniform CHANNEL0 iChannel0;
    uniform CHANNEL1 iChannel1;
    uniform CHANNEL2 iChannel2;
    uniform CHANNEL3 iChannel3;
    out vec4 shadertoy_colour;
footer: |
  void main() {
      vec4 colour = vec4(0.0);
      mainImage(colour, gl_FragCoord.xy);
      shadertoy_colour = colour;
  }
