package dev.waybill.orders;

import jakarta.persistence.LockModeType;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Lock;
import org.springframework.data.jpa.repository.Query;

interface OrderRepository extends JpaRepository<Order, UUID> {

    Optional<Order> findByIdempotencyKey(String key);

    /** Puts requests with the same key in line until the transaction ends; there is no row to lock yet. */
    @Query(value = "select 1 from pg_advisory_xact_lock(hashtextextended(:key, 0))", nativeQuery = true)
    int lockIdempotencyKey(String key);

    /** Locks, because a cancellation and inventory's reply can arrive at once. In order, so that batches cannot deadlock. */
    @Lock(LockModeType.PESSIMISTIC_WRITE)
    List<Order> findByIdInOrderById(Collection<UUID> ids);
}
