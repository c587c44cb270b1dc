/** What reading and loading share: the dialect, single statements, and the search for refused rows. */
@NullMarked
package dev.dataflow.jdbc.internal;

import org.jspecify.annotations.NullMarked;
