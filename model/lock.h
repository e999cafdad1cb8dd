/* POSIX mutexes, because ThreadSanitizer cannot see GLib's. */
#pragma once

#include <pthread.h>

static inline pthread_mutex_t *sc_lock(pthread_mutex_t *mutex)
{
    pthread_mutex_lock(mutex);
    return mutex;
}

static inline void sc_unlock(pthread_mutex_t *const *held)
{
    pthread_mutex_unlock(*held);
}

/* Holds the mutex to the end of the block. */
#define SC_HOLD(mutex) __attribute__((cleanup(sc_unlock), unused)) pthread_mutex_t *const held = sc_lock(mutex)
