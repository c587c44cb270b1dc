/** Carries out what users ask of jobs: add, cancel, retry, replay and clean up. */
@NullMarked
package dev.dataflow.runtime.internal.service;

import org.jspecify.annotations.NullMarked;
